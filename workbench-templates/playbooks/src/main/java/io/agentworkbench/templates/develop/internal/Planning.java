package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.develop.answers.Plan;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;

/**
 * Main or the expert plans, and plans again if the user rejects the plan or a decision that it
 * rests on.
 */
record Planning(Team team, Documents documents) implements Stage<Contract, Contract> {
  private static final int MAX_PLANS = 20;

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
            .with(
                "checks that were red before the task",
                contract.map(
                    it -> it.yardsticks().baseline().flatMap(run -> CheckRun.text(run.failed()))))
            .critic(Critic.<Plan>judge(answer -> Grants.usable(answer.additionalPaths())));
    Ref<Contract> planned =
        documents.publishContract(
            flow, contract.zip(planner.duty(), plan, Planning::planned), Page.PLAN);
    Ref<Draft> decided =
        new Decisions(team, documents)
            .define(flow, planned)
            .zip(
                contract,
                (after, before) -> new Draft(after, after.rejectedSince(before).isEmpty()));
    return flow.update(
        "showing",
        decided,
        it -> it.stands() && Needs.change(it.contract()),
        (show, draft) ->
            new PlanReview(team, documents)
                .define(show, draft.map(Draft::contract))
                .zip(
                    contract,
                    (after, before) ->
                        new Draft(after, after.changesWanted().equals(before.changesWanted()))));
  }

  private static Contract planned(Contract contract, Duty planner, Plan plan) {
    Contract planned =
        contract
            .withPlan(plan)
            .withAmending(false)
            .withRisks(Lists.union(contract.risks(), plan.risks()))
            .withScope(contract.scope().widened(plan.additionalPaths()))
            .atStake(plan.concerns())
            .proposing(planner, plan.decisions());
    return planned.withPlanDocument(
        contract.planDocument() || contract.request().reviewPlan() || Needs.planDocument(planned));
  }
}
