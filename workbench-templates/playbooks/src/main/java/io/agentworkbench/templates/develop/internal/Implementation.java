package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.internal.documents.FindingsView;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Families;
import io.agentworkbench.templates.develop.internal.policy.Handoffs;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Results;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The implementer writes an L2 change. It stops at a decision of the user's until that is made, and
 * the expert takes over where it is stuck.
 */
record Implementation(Team team, Documents documents) implements Stage<Task, Task> {
  private static final int MAX_TURNS = 6;

  private static final Action<String, String> DIGEST =
      Action.of(
          "tree-digest",
          String.class,
          String.class,
          (unused, context) -> context.workspace().digest());

  /** What a writer is asked to do. The name is that of its step and its prompt. */
  enum Job {
    IMPLEMENT,
    FIX,
    CORRECT;

    String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Progress(Task task, boolean done) {}

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    task = Permission.beforeWriting(flow, team, documents, task);
    task = write(flow, task, Job.IMPLEMENT).map(it -> it.with(it.contract().withAmending(false)));
    task =
        flow.update(
            "visual",
            task,
            it -> Needs.browser(it.contract()),
            new VisualMatch(team, documents)::correct);
    return task.map(Task::worked);
  }

  /** Has the job done, by whoever wrote last, and ends with a complete handoff. */
  Ref<Task> write(Flow flow, Ref<Task> task, Job job) {
    return flow.<Progress>loop(
            "turn",
            task.map(it -> new Progress(it, false)),
            (round, last) -> turn(round, last.map(Progress::task), job))
        .until(Progress::done)
        .maxRounds(MAX_TURNS)
        .map(Progress::task);
  }

  private Ref<Progress> turn(Flow flow, Ref<Task> before, Job job) {
    Team.Choice writer =
        Team.Choice.between(
            before.map(it -> it.work().stuck() || it.work().lastBy(Duty.EXPERT).isPresent()),
            Duty.EXPERT,
            Duty.IMPLEMENTER);
    Ref<Task> task =
        before.zip(
            writer.duty(), agent(flow, writer, before, job).answered(), Implementation::written);
    documents.publish(flow, task, Page.HANDOFF);
    if (job == Job.FIX) {
      task =
          flow.update(
              "second-reviewed",
              task,
              it -> it.results().secondaryReview().isPresent(),
              Implementation::noteEdits);
    }
    flow.blockIf(
        "stuck",
        task,
        it -> it.work().stuck() && it.work().lastBy(Duty.EXPERT).isPresent(),
        it -> "Neither the implementer nor the expert could finish: " + it.summary());
    task =
        flow.update(
            "dispute",
            task,
            it -> it.work().handoff().orElseThrow().status() == Handoff.Status.DISPUTED,
            Implementation::askUser);
    task =
        flow.update(
            "scope", task, it -> !MorePaths.needed(it).isEmpty(), new MorePaths(team, documents));
    task = documents.onContract(team, Decisions::new).define(flow, task);
    if (job == Job.IMPLEMENT) {
      task =
          flow.update(
              "replanning",
              task,
              it -> it.work().handoff().orElseThrow().status() == Handoff.Status.NEEDS_PLAN,
              this::replan);
    }
    task = flow.update("short-walkthrough", task, it -> !leftOut(it).isEmpty(), this::sized);
    task = WalkthroughCheck.run(flow, task);
    return task.zip(
        before,
        (now, earlier) ->
            new Progress(
                now,
                now.work().handoff().orElseThrow().status() == Handoff.Status.DONE
                    && owed(now).isEmpty()
                    && now.work().unfounded().isEmpty()
                    && now.contract().rejectedSince(earlier.contract()).isEmpty()));
  }

  /**
   * The primary reviewer alone sees a fix. An edit by hand after it is owed the secondary review
   * too, and shows in that only the second of these steps runs again.
   */
  private static Ref<Task> noteEdits(Flow flow, Ref<Task> task) {
    return task.zip(
        flow.task("as-written", DIGEST, Ref.of("")).repeatable(),
        flow.task("as-it-is", DIGEST, Ref.of("")).check(),
        (it, written, now) -> written.equals(now) ? it : it.nextVersion());
  }

  private Ref<Task> replan(Flow flow, Ref<Task> task) {
    Ref<Task> upset =
        task.map(
            it ->
                it.with(
                    it.contract()
                        .withBackground(it.contract().background().withPlanUpset(it.summary()))));
    return documents
        .onContract(team, Permission::new)
        .define(flow, documents.onContract(team, Planning::new).define(flow, upset));
  }

  /** The real diff decides whether a short walkthrough will do. */
  private Ref<Task> sized(Flow flow, Ref<Task> task) {
    return task.zip(
        new Measurement(team, documents).change(task.map(Task::contract)).diffOnce(flow, "diff"),
        (it, diff) -> it.with(it.work().withFullWalkthrough(!Handoffs.small(diff))));
  }

  private static List<String> leftOut(Task task) {
    return task.work()
        .handoff()
        .filter(last -> last.status() == Handoff.Status.DONE)
        .map(last -> Handoffs.leftOut(last.walkthrough()))
        .orElse(List.of());
  }

  private static Optional<String> owed(Task task) {
    return Lists.ifAny(leftOut(task))
        .filter(parts -> task.work().fullWalkthrough())
        .map(
            parts ->
                "The change is not small. It is kept; answer again with "
                    + String.join(", ", parts)
                    + ".");
  }

  /** A writer who has an honest way out cheats less, so a dispute costs it no fix round. */
  private static Ref<Task> askUser(Flow flow, Ref<Task> task) {
    Ref<String> question =
        task.map(
            it ->
                "The implementer holds that a test or the task is wrong: "
                    + it.summary()
                    + "\nWhat should it do?");
    return task.zip(
        question,
        flow.ask("test-or-task-is-wrong", question, Shape.of(String.class)).reply(),
        (it, asked, reply) ->
            it.with(
                it.contract().clarified(List.of(new Exchange(asked, reply.text(), reply.by())))));
  }

  private AgentStep<Handoff> agent(Flow flow, Team.Choice writer, Ref<Task> task, Job job) {
    Ref<Contract> contract = task.map(Task::contract);
    Ref<Optional<AgentCall>> earlier =
        task.zip(writer.duty(), (it, duty) -> it.work().lastBy(duty));
    String usual = team.settings().texts().prompt("develop/" + job.id());
    String amend = team.settings().texts().prompt("develop/amend");
    AgentStep<Handoff> agent =
        team.writer(
                flow.agent(job.id(), Handoff.class),
                writer,
                contract,
                "develop/" + job.id(),
                contract.map(it -> it.amending() ? amend : usual),
                earlier)
            // A writer that goes on knows its own.
            .with(
                "unfinished handoff",
                task.zip(
                    earlier,
                    (it, own) ->
                        it.work()
                            .handoff()
                            .filter(last -> own.isEmpty() && last.status() != Handoff.Status.DONE)))
            .with("missing from your handoff", task.map(Implementation::owed))
            .with("wrong in your handoff", task.map(WalkthroughCheck::complaint))
            .images(
                task.zip(
                    writer.duty(),
                    (it, duty) ->
                        duty == Duty.IMPLEMENTER
                            ? VisualMatch.images(it, job == Job.CORRECT)
                            : List.of()))
            .critic(Critic.<Handoff, Task>judge(task, Handoffs::complete));
    new Measurement(team, documents).change(contract).author(agent);
    Ref<Results> results = task.map(Task::results);
    if (job == Job.CORRECT) {
      return agent.with("differences", results.map(it -> it.captures().getLast().screens()));
    }
    // Direct work that was raised to L2 may have left these for the first turn, too.
    return agent
        .with(
            "open findings",
            results.map(it -> Lists.ifAny(it.findings().open()).map(FindingsView::forAgents)))
        .with("failed checks", results.map(it -> CheckRun.text(it.failedChecks())))
        .with(
            "errors to correct in your walkthrough",
            results.map(it -> Lists.ifAny(it.walkthroughErrors())))
        .with("failed when tried", results.map(it -> Lists.ifAny(it.failedItems())))
        .with("broken rules", results.map(it -> Lists.ifAny(it.brokenRules())))
        .with("unmet criteria", task.map(it -> Lists.ifAny(Criteria.unmet(it))));
  }

  private static Task written(Task task, Duty writer, Answered<Handoff> answer) {
    Handoff handoff = answer.value();
    return task.with(
            task.contract().atStake(handoff.concerns()).proposing(writer, handoff.decisions()))
        .with(
            task.work()
                .withHandoff(handoff)
                .withWriters(Lists.union(task.work().writers(), Families.behind(answer))))
        .with(
            task.results().withFindings(task.results().findings().objected(handoff.objections())));
  }
}
