package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Action;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.internal.Marks;
import io.agentworkbench.templates.playbooks.BuildRequest;
import io.agentworkbench.templates.playbooks.BuildResult;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The build workflow: Init, Plan, Execute, Review, Collect. */
public record Building(PlaybookSettings settings, int mostAtOnce)
    implements Stage<BuildRequest, BuildResult> {
  private static final Action<String, Boolean> FAIL =
      Action.of(
          "report-failure",
          String.class,
          Boolean.class,
          (failure, context) -> {
            throw new WorkbenchException(failure);
          });

  @Override
  public Ref<BuildResult> define(Flow flow, Ref<BuildRequest> request) {
    flow.phase("Init");
    Ref<Backlog> backlog = flow.task("read-tasks", Backlog.READ, request).repeatable();
    Ref<PlaybookSettings.Project> project = settings.project(flow);
    Ref<List<CheckRun.Result>> red =
        flow.<CheckRun>when(
                "open",
                backlog.map(it -> !it.items().isEmpty()),
                open -> settings.checkOnce(open, "baseline", project))
            .map(run -> run.map(CheckRun::failed).orElse(List.of()));
    Ref<String> start = Marks.mark(flow, "start");
    Craft craft = new Craft(settings, project, backlog, new Tree(flow, backlog));

    flow.phase("Plan");
    Ref<Plan> plan =
        flow.branch(
            "unplanned",
            backlog.map(it -> !it.items().stream().allMatch(Item::planned)),
            unplanned -> plan(unplanned, backlog, project, red),
            stated -> Ref.of(Plan.NONE));

    flow.phase("Execute");
    Ref<Progress> progress =
        flow.<Progress>loop(
                "group",
                backlog.zip(plan, red.map(List::isEmpty), Progress::start),
                new Group(craft, mostAtOnce))
            .until(it -> it.waiting().isEmpty())
            // Each job may go a second time, with more files.
            .maxRounds(backlog.map(it -> 2 * it.items().size() + 1));

    flow.phase("Review");
    Ref<Diff> diff = Marks.since(flow, "changes", start);
    Ref<Optional<Outcome<ReviewAnswer>>> qa =
        flow.when(
            "wanted",
            request.map(BuildRequest::qa),
            wanted -> wanted.attempt("try", each -> qa(each, craft, diff)));

    flow.phase("Collect");
    Ref<BuildResult> result =
        backlog.zip(progress, Collected::new).zip(diff, qa, Collected::result);
    flow.artifact("build.json", result);
    // As failures of the run too, so that it cannot be taken for a success.
    flow.pipeline(
        "failures",
        result.map(BuildResult::failures),
        (each, failure) ->
            each.attempt("try", it -> it.task("failure", FAIL, failure).repeatable()));
    return result;
  }

  private Ref<Plan> plan(
      Flow flow,
      Ref<Backlog> backlog,
      Ref<PlaybookSettings.Project> project,
      Ref<List<CheckRun.Result>> red) {
    return flow.agent("plan", Plan.class)
        .role("planner")
        .readOnly()
        .keepAfterEdits()
        .prompt(settings.texts().prompt("build/plan"))
        .with("task list", backlog.map(Backlog::path))
        .with("documents", backlog.map(Backlog::documents))
        .with("open tasks", backlog.map(it -> it.items().stream().map(Building::brief).toList()))
        .with("checks", project.map(PlaybookSettings.Project::checks))
        .with("checks that fail now", red)
        .critic(Critic.<Plan, Backlog>judge(backlog, Plan::judge))
        .timeout(settings.timeBudget());
  }

  private Ref<ReviewAnswer> qa(Flow flow, Craft craft, Ref<Diff> diff) {
    return flow.agent("qa", ReviewAnswer.class)
        .role("tester")
        .readOnly()
        .mayRun(craft.project().map(PlaybookSettings.Project::checks))
        .prompt(settings.texts().prompt("build/qa"))
        .with("task list", craft.backlog().map(Backlog::path))
        .with("documents", craft.backlog().map(Backlog::documents))
        .with("checks", craft.project().map(PlaybookSettings.Project::checks))
        .with("changed files", diff.map(Diff::paths))
        .timeout(settings.timeBudget());
  }

  private static Map<String, Object> brief(Item item) {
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
