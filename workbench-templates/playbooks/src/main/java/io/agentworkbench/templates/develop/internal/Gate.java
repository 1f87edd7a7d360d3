package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.GateStep;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Task;

/** Puts the task to every {@link Rule}. There is no other way to a pass. */
public final class Gate {
  /** The id of the last gate, by which a completed run's verdict is told. */
  public static final String ACCEPTANCE = "acceptance";

  /** Lets a dry run reach its end. Its verdict is incomplete all the same. */
  private static final Judgement DRY_RUN = Judgement.pass("not judged: this is a dry run");

  private Gate() {}

  /** Before the developer's time is asked for, so no approval can ever override a rule. */
  static void quality(Flow flow, Kit kit, Ref<Task> task) {
    Kit.onlyIf(
        flow, "closing", task, known -> !Rule.allPass(known), scope -> Retro.run(scope, kit, task));
    rules(flow.gate("gate"), task);
  }

  static void acceptance(Flow flow, Ref<Task> task) {
    rules(flow.gate(ACCEPTANCE), task)
        .judge("a required developer review is approved", task.map(Gate::approval));
  }

  private static GateStep rules(GateStep gate, Ref<Task> task) {
    for (Rule rule : Rule.values()) {
      gate.judge(
          rule.title(), task.map(known -> known.setup().dryRun() ? DRY_RUN : rule.judge(known)));
    }
    return gate;
  }

  private static Judgement approval(Task task) {
    ReviewRequirement requirement = ReviewRequirement.of(task);
    return task.approval()
        .map(reply -> Judgement.pass("approved by " + reply.by()))
        .orElseGet(
            () ->
                requirement.required()
                    ? Judgement.fail("not approved")
                    : Judgement.pass(requirement.label()));
  }
}
