package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.GateStep;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.Verdict;
import io.agentworkbench.templates.develop.internal.policy.Outcomes;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Task;

/** Puts the task to every {@link Rule}, and to the host's own. There is no other way to a pass. */
record Gate(Team team, Documents documents) {
  /** Before the developer's time is asked for, so no approval can ever override a rule. */
  void beforeTheDeveloper(Flow flow, Ref<Task> task) {
    flow.runIf(
        "closing",
        task.map(it -> !Rule.judgeAll(it).stream().allMatch(rule -> rule.judgement().passed())),
        closing -> new Retro(team, documents).define(closing, task));
    rules(flow.gate("gate"), task);
  }

  /**
   * Blocks the run unless all is well. Only a dry run, which judges nothing, gets past it without a
   * pass.
   */
  Ref<Verdict> acceptance(Flow flow, Ref<Task> task) {
    return rules(flow.gate(Outcomes.ACCEPTANCE), task)
        .judge("a required developer review is approved", task.map(Gate::approval))
        .map(gate -> gate.open() ? Verdict.PASS : Verdict.INCOMPLETE);
  }

  private GateStep rules(GateStep gate, Ref<Task> task) {
    for (Rule rule : Rule.values()) {
      gate.judge(rule.title(), task.map(rule::judge));
    }
    for (String title : team.settings().additions().rules().keySet()) {
      gate.judge(title, task.map(it -> Rule.further(title, it)));
    }
    return gate;
  }

  private static Judgement approval(Task task) {
    ReviewRequirement requirement = ReviewRequirement.of(task.contract());
    return task.acceptance()
        .approval()
        .map(reply -> Judgement.pass("approved by " + reply.by()))
        .orElseGet(
            () ->
                requirement.required()
                    ? Judgement.fail("not approved")
                    : Judgement.pass(requirement.label()));
  }
}
