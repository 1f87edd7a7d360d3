package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.develop.internal.answers.Handoff;
import io.agentworkbench.templates.develop.internal.documents.FindingsView;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Handoffs;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The implementer writes an L2 change. It stops at a product decision until the user has made it,
 * and the expert takes over where it is stuck.
 */
final class Implementation {
  private static final int MAX_TURNS = 6;
  private static final Action<AgentCall, List<AgentCall>> ATTEMPTS =
      Action.of(
          "attempts",
          Shape.of(AgentCall.class),
          Shape.listOf(AgentCall.class),
          Implementation::attempts);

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

  private Implementation() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "implementation",
        task,
        known -> known.next() == Task.Next.WORK && Needs.implementer(known),
        scope -> {
          Ref<Task> written = write(scope, kit, Permission.run(scope, kit, task), Job.IMPLEMENT);
          return VisualMatch.correct(scope, kit, written)
              .map(known -> known.withNext(Task.Next.VERIFY));
        });
  }

  /** Has the job done, by whoever wrote last, and ends with a complete handoff. */
  static Ref<Task> write(Flow flow, Kit kit, Ref<Task> task, Job job) {
    return flow.<Progress>loop(
            "turn",
            task.map(known -> new Progress(known, false)),
            (round, last) -> turn(round, kit, last.map(Progress::task), job))
        .until(Progress::done)
        .maxRounds(MAX_TURNS)
        .map(Progress::task);
  }

  private static Ref<Progress> turn(Flow flow, Kit kit, Ref<Task> task, Job job) {
    Ref<Task> written =
        flow.branch(
            "expert",
            task.map(known -> stuck(known) || wroteLast(known, Crew.EXPERT)),
            yes -> writeAs(yes, kit, Crew.EXPERT, task, job),
            no -> writeAs(no, kit, Crew.IMPLEMENTER, task, job));
    kit.publish(flow, written, Page.HANDOFF);
    flow.when(
        "nobody-left",
        written.map(known -> stuck(known) && wroteLast(known, Crew.EXPERT)),
        stop ->
            stop.blocked(
                "stuck",
                written.map(
                    known ->
                        "Neither the implementer nor the expert could finish: "
                            + known.summary())));
    return Decisions.settle(flow, kit, MorePaths.askIfNeeded(flow, kit, written))
        .zip(
            task,
            (after, before) ->
                new Progress(
                    after,
                    after.handoff().orElseThrow().status() == Handoff.Status.DONE
                        && Decisions.newlyRejected(before, after).isEmpty()));
  }

  private static Ref<Task> writeAs(Flow flow, Kit kit, Crew role, Ref<Task> task, Job job) {
    return flow.branch(
        "again",
        task.map(known -> wroteLast(known, role)),
        yes ->
            record(
                yes,
                role,
                task,
                step(yes, kit, role, task, job)
                    .continuing(task.map(known -> known.writers().getLast()))),
        no -> record(no, role, task, step(no, kit, role, task, job)));
  }

  private static AgentStep<Handoff> step(Flow flow, Kit kit, Crew role, Ref<Task> task, Job job) {
    AgentStep<Handoff> step =
        kit.delegate(
                flow.agent(job.id(), Handoff.class),
                role,
                task,
                "develop/" + job.id(),
                "develop/handoff")
            .mayWrite(task.map(Grants::writable))
            .mayRun(task.map(Task::checks))
            .with(
                "unfinished handoff",
                task.map(
                    known -> known.handoff().filter(last -> last.status() != Handoff.Status.DONE)))
            .critic(Critic.<Handoff, Task>judge(task, Handoffs::complete));
    if (role == Crew.IMPLEMENTER) {
      step.images(task.map(known -> VisualMatch.images(known, job == Job.CORRECT)));
    }
    return switch (job) {
      case IMPLEMENT -> step;
      case FIX ->
          step.with(
                  "open findings", task.map(known -> FindingsView.forAgents(known.ledger().open())))
              .with(
                  "failed checks",
                  task.map(known -> known.evidence().orElseThrow().checks().failed()))
              .with("unmet criteria", task.map(Criteria::unmet));
      case CORRECT ->
          step.with("differences", task.map(known -> known.captures().getLast().screens()));
    };
  }

  private static Ref<Task> record(Flow flow, Crew role, Ref<Task> task, AgentStep<Handoff> step) {
    return task.zip(
        step,
        flow.task("authors", ATTEMPTS, step.call()).repeatable(),
        (known, handoff, calls) ->
            known
                .withHandoff(handoff)
                .withWriters(Lists.union(known.writers(), calls))
                .withLedger(known.ledger().objected(handoff.objections()))
                .atStake(handoff.concerns())
                .proposing(role.id(), handoff.decisions()));
  }

  /** An attempt that was sent back has left its code too, and may have been another model's. */
  private static List<AgentCall> attempts(AgentCall accepted, ActionContext context) {
    return Lists.plus(
        context.run().agentCalls().stream()
            .filter(
                call ->
                    call.step().equals(accepted.step())
                        && call.family().isPresent()
                        && !call.family().equals(accepted.family()))
            .toList(),
        accepted);
  }

  private static boolean stuck(Task task) {
    return task.handoff().filter(handoff -> handoff.status() == Handoff.Status.STUCK).isPresent();
  }

  private static boolean wroteLast(Task task, Crew role) {
    return !task.writers().isEmpty()
        && task.writers().getLast().role().equals(Optional.of(role.id()));
  }
}
