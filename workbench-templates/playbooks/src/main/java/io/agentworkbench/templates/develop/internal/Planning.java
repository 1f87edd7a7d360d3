package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.answers.Plan;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;

/**
 * Main or the expert plans, and plans again if the user rejects a decision that the plan rests on.
 */
record Planning(Team team, Documents documents) implements Stage<Contract, Contract> {
  private static final int MAX_PLANS = 5;

  private record Draft(Contract contract, boolean stands) {}

  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    return flow.<Draft>loop(
            "draft",
            contract.map(it -> new Draft(it, false)),
            (round, last) -> draft(round, last.map(Draft::contract)))
        .until(Draft::stands)
        .maxRounds(MAX_PLANS)
        .map(Draft::contract);
  }

  private Ref<Draft> draft(Flow flow, Ref<Contract> contract) {
    Team.Choice planner =
        Team.Choice.between(contract.map(Needs::expertPlanner), Duty.EXPERT, Duty.MAIN);
    Ref<Plan> plan =
        team.delegate(flow.agent("plan", Plan.class), planner, contract, "develop/plan")
            .readOnly()
            .keepAfterEdits()
            .critic(Critic.<Plan>judge(answer -> Grants.usable(answer.additionalPaths())));
    Ref<Contract> planned =
        documents.publishContract(
            flow, contract.zip(planner.duty(), plan, Planning::planned), Page.PLAN);
    return new Decisions(team, documents)
        .define(flow, planned)
        .zip(contract, (after, before) -> new Draft(after, after.rejectedSince(before).isEmpty()));
  }

  private static Contract planned(Contract contract, Duty planner, Plan plan) {
    Contract planned =
        contract
            .withPlan(plan)
            .withScope(contract.scope().widened(plan.additionalPaths()))
            .atStake(plan.concerns())
            .proposing(planner, plan.decisions());
    return planned.withPlanDocument(contract.planDocument() || Needs.planDocument(planned));
  }
}
