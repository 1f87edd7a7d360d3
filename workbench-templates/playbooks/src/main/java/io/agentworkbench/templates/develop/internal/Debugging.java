package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.develop.answers.Diagnosis;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Levels;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Stakes;
import io.agentworkbench.templates.develop.internal.state.Yardsticks;

/** Reproduces a fault and finds its cause. The fix then gets a level of its own. */
record Debugging(Team team, Documents documents) implements Stage<Contract, Contract> {
  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    Ref<Yardsticks> yardsticks = contract.map(Contract::yardsticks);
    Ref<Diagnosis> diagnosis =
        team.consult(flow, "diagnose", Diagnosis.class, Duty.MAIN, contract)
            .mayRun(yardsticks.map(Yardsticks::checks))
            .critic(Critic.<Diagnosis>judge(answer -> Grants.usable(answer.fixPaths())))
            .with("check results", yardsticks.map(it -> it.baseline().map(CheckRun::results)));
    Ref<Contract> diagnosed =
        documents.publishContract(
            flow, contract.zip(diagnosis, Debugging::diagnosed), Page.DEBUG_REPORT);
    flow.gate("diagnosed")
        .judge(
            "the fault is reproduced and its cause found",
            diagnosis.map(
                found ->
                    found.conclusive()
                        ? Judgement.pass(found.cause())
                        : Judgement.unchecked("see debug-report.md for what was tried")));
    return diagnosed;
  }

  private static Contract diagnosed(Contract contract, Diagnosis diagnosis) {
    Levels.Choice choice = Levels.estimate(diagnosis.fixImpact());
    Stakes ofTheFix =
        new Stakes(contract.level(), contract.stakes().history(), diagnosis.fixImpact().concerns());
    return contract
        .withBackground(contract.background().withDiagnosis(diagnosis))
        .withScope(
            contract
                .scope()
                .withWanted(Lists.union(contract.scope().wanted(), diagnosis.fixPaths())))
        .withStakes(ofTheFix.levelled(choice.level(), "after the diagnosis, " + choice.reason()));
  }
}
