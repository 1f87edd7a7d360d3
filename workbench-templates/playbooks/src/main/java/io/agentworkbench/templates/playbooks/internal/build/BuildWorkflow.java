package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.blocks.RedBaseline;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.internal.EvidenceLine;
import io.agentworkbench.templates.blocks.internal.Verdicts;
import io.agentworkbench.templates.playbooks.BuildRequest;
import io.agentworkbench.templates.playbooks.BuildResult;
import io.agentworkbench.templates.playbooks.InitResult;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The build workflow: Init, Plan, Execute, Review, Collect. */
public record BuildWorkflow(
    PlaybookSettings settings,
    Optional<Product> product,
    int mostAtOnce,
    Stage<String, InitResult> init)
    implements Stage<BuildRequest, BuildResult> {
  @Override
  public Ref<BuildResult> define(Flow flow, Ref<BuildRequest> request) {
    flow.phase("Init");
    Ref<Backlog> backlog = flow.task("read-tasks", Backlog.READ, request).repeatable();
    Ref<Casting> stated = flow.task("roles", Casting.READ, backlog).repeatable();
    Ref<PlaybookSettings.Project> project = settings.project(flow);
    Ref<List<String>> rules = MissingRules.write(flow, backlog, init);
    Briefing briefing =
        Briefing.of(flow, settings, project.zip(rules, PlaybookSettings.Project::withRules));
    Ref<List<String>> commands =
        briefing
            .checks()
            .commands()
            .zip(backlog, (all, list) -> list.items().isEmpty() ? List.of() : all);
    Checks checks = settings.applyTo(Checks.of(commands));
    Ref<CheckRun> baseline = checks.baseline(flow);
    Ref<List<String>> excused =
        RedBaseline.settle(
            flow,
            baseline.map(Optional::of),
            agent ->
                agent
                    .role("planner")
                    .with(
                        "the task",
                        backlog.map(it -> it.items().stream().map(OpenTask::text).toList()))
                    .timeout(settings.timeBudget()));
    Change change = Change.begin(flow, checks, baseline).excusing(excused);
    Ref<List<CheckRun.Result>> red =
        baseline.zip(
            excused,
            (run, names) ->
                run.failed().stream()
                    .filter(check -> !names.containsAll(Verdicts.failures(run, check.command())))
                    .toList());

    flow.phase("Plan");
    Ref<Plan> plan =
        flow.branch(
            "unplanned",
            backlog.map(it -> !it.items().stream().allMatch(OpenTask::planned)),
            unplanned -> plan(unplanned, briefing, backlog, stated, red),
            planned -> Ref.of(Plan.NONE));

    flow.phase("Execute");
    Ref<Checkpoint> first = Checkpoint.first(flow);
    JobPolicy policy =
        new JobPolicy(
            briefing,
            backlog,
            change,
            excused,
            first.map(Checkpoint::build),
            stated.zip(plan, Casting::with));
    Ref<BuildProgress> start =
        Ref.combine(
            v ->
                BuildProgress.start(
                    v.get(backlog), v.get(plan), v.get(red).isEmpty(), v.get(first)),
            backlog,
            plan,
            red,
            first);
    Ref<List<List<String>>> order =
        start.zip(backlog, (it, list) -> it.forecast(list.stacked() ? 1 : mostAtOnce));
    flow.runIf(
        "ordered",
        order.map(rounds -> !rounds.isEmpty()),
        any -> any.notify("order", order.map(BuildWorkflow::describe)));
    Ref<BuildProgress> progress =
        flow.<BuildProgress>loop("group", start, new JobGroup(policy, mostAtOnce))
            .until(it -> it.waiting().isEmpty())
            // Each job may go a second time, with more files.
            .maxRounds(backlog.map(it -> 2 * it.items().size() + 1));

    flow.phase("Review");
    Ref<List<JobResult>> doubted =
        progress.map(it -> it.endings().stream().filter(JobResult::doubted).toList());
    flow.runIf(
        "undoubted",
        progress.zip(doubted, (it, open) -> open.isEmpty() && it.tests().isPresent()),
        plain -> EvidenceLine.state(plain, progress.map(it -> it.tests().orElseThrow().summary())));
    flow.runIf(
        "doubted",
        doubted.map(all -> !all.isEmpty()),
        new DoubtedTasks(policy, plan.zip(backlog, Plan::jobs), doubted)::settle);
    Ref<StaleDocs.Outcome> docs = new StaleDocs(policy).update(flow, progress);
    Ref<Diff> diff = change.diff(flow, "changes");
    FeatureTrial trial = new FeatureTrial(product, briefing, backlog);
    Ref<Optional<Outcome<FeatureTrial.Found>>> qa =
        flow.when(
            "wanted",
            request.map(BuildRequest::qa),
            wanted ->
                wanted.attempt(
                    "try", each -> trial.define(each, qa(each, briefing, backlog, diff))));

    flow.phase("Collect");
    Ref<BuildResult> result =
        backlog
            .zip(progress, BuildSummary::new)
            .zip(diff, qa, BuildSummary::result)
            .zip(
                docs,
                rules,
                (it, updated, written) -> MissingRules.addTo(updated.addedTo(it), written));
    flow.artifact("build.json", result);
    // As failures of the run too, so that it cannot be taken for a success.
    flow.tolerate("failures", result.map(BuildResult::failures));
    flow.phase("Deliver");
    Ref<Optional<AcceptanceReport>> tried =
        qa.map(it -> it.flatMap(Outcome::value).flatMap(FeatureTrial.Found::report));
    deliver(
        flow,
        backlog,
        review -> trial.upheldBy(Repair.of(change, review), tried),
        result,
        progress);
    return result;
  }

  /**
   * Failed work has left the tree. If no task is done, all that is left to deliver is their marks.
   */
  private void deliver(
      Flow flow,
      Ref<Backlog> backlog,
      Function<Review<ReviewAnswer>, Repair> repair,
      Ref<BuildResult> result,
      Ref<BuildProgress> progress) {
    Ref<Boolean> built =
        result.map(
            it -> it.tasks().stream().anyMatch(task -> task.status() == TaskResult.Status.DONE));
    Ref<String> list = backlog.map(Backlog::path);
    Review<ReviewAnswer> review =
        Review.by("reviewer")
            .prompt(settings.texts().prompt("shared/review"))
            .with("task list", list)
            .configure(agent -> agent.timeout(settings.timeBudget()));
    flow.runIf(
        "built",
        built,
        done ->
            repair
                .apply(review)
                .maxRounds(1)
                .describing(result.zip(progress, BuildSummary::description))
                .deliver(
                    done,
                    settings.texts().prompt("blocks/merge"),
                    agent ->
                        agent
                            .role("implementer")
                            .with("task list", list)
                            .timeout(settings.timeBudget())));
    flow.runIf("unbuilt", built.map(any -> !any), none -> none.deliver("deliver"));
  }

  private static Ref<Plan> plan(
      Flow flow,
      Briefing briefing,
      Ref<Backlog> backlog,
      Ref<Casting> casting,
      Ref<List<CheckRun.Result>> red) {
    return briefing
        .adviser(flow.agent("plan", Plan.class), "planner", "build/plan")
        .with("task list", backlog.map(Backlog::path))
        .with("documents", backlog.map(Backlog::documents))
        .with(
            "open tasks", backlog.map(it -> it.items().stream().map(BuildWorkflow::brief).toList()))
        .with("roles", casting.map(it -> Optional.of(it.offered()).filter(all -> !all.isEmpty())))
        .critic(Critic.<Plan, Casting>judge(casting, Casting::judge))
        .with("checks that fail now", red.map(CheckRun::text))
        .critic(Critic.<Plan, Backlog>judge(backlog, Plan::judge));
  }

  private static Ref<ReviewAnswer> qa(
      Flow flow, Briefing briefing, Ref<Backlog> backlog, Ref<Diff> diff) {
    return briefing
        .agent(flow.agent("qa", ReviewAnswer.class), "tester", "build/qa")
        .readOnly()
        .mayRun(briefing.checks().commands())
        .with("task list", backlog.map(Backlog::path))
        .with("documents", backlog.map(Backlog::documents))
        .with("changed files", diff.map(Diff::paths));
  }

  private static String describe(List<List<String>> rounds) {
    return rounds.stream()
        .map(ids -> String.join(", ", ids))
        .collect(Collectors.joining("; then ", "Order: ", ""));
  }

  private static Map<String, Object> brief(OpenTask item) {
    return Map.of(
        "id",
        item.id(),
        "heading",
        item.task().group(),
        "markedParallel",
        item.task().parallel(),
        "text",
        item.text(),
        "waitsFor",
        item.needs());
  }
}
