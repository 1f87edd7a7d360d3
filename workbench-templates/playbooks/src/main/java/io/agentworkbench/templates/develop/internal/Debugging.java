package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.RedBaseline;
import io.agentworkbench.templates.develop.answers.Diagnosis;
import io.agentworkbench.templates.develop.answers.Impact;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Levels;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Stakes;
import io.agentworkbench.templates.develop.internal.state.Yardsticks;
import java.util.List;

/** Reproduces a fault and finds its cause. The fix then gets a level of its own. */
record Debugging(Team team, Documents documents) implements Stage<Contract, Contract> {
  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    Ref<Yardsticks> yardsticks = contract.map(Contract::yardsticks);
    Ref<Diagnosis> diagnosis =
        team.consult(flow, "diagnose", Diagnosis.class, Duty.MAIN, contract)
            .mayRun(yardsticks.map(Yardsticks::checks))
            .critic(Critic.<Diagnosis>judge(answer -> Grants.usable(answer.fixPaths())))
            .with(
                "check results",
                yardsticks.map(it -> it.baseline().flatMap(run -> CheckRun.text(run.results()))))
            .with(
                "failures",
                yardsticks.map(
                    it -> it.baseline().map(RedBaseline::failures).flatMap(Lists::ifAny)));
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
    return new BaselineChecks(team, documents)
        .excuse(
            flow,
            diagnosed,
            diagnosed.zip(
                diagnosis,
                (it, found) ->
                    it.yardsticks()
                        .baseline()
                        .filter(run -> Needs.change(it))
                        .map(run -> RedBaseline.named(run, found.unrelatedFailures()))
                        .orElse(List.of())));
  }

  private static Contract diagnosed(Contract contract, Diagnosis diagnosis) {
    Impact fix = diagnosis.fixImpact();
    // The size is the fix's own, and what the intake saw at stake stays so.
    Stakes ofTheFix = contract.stakes().and(fix.concerns());
    Levels.Choice choice =
        Levels.estimate(new Impact(fix.textOnly(), fix.files(), fix.lines(), ofTheFix.concerns()));
    return contract
        .withBackground(contract.background().withDiagnosis(diagnosis))
        .withScope(
            contract
                .scope()
                .withWanted(Lists.union(contract.scope().wanted(), diagnosis.fixPaths())))
        .withStakes(ofTheFix.levelled(choice.level(), "after the diagnosis, " + choice.reason()));
  }
}
