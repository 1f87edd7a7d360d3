package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.RedBaseline;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Yardsticks;
import java.util.List;
import java.util.Optional;

/**
 * Runs the checks before anything is written, so that one that is already red is reported first.
 */
record BaselineChecks(Team team, Documents documents) implements Stage<Contract, Contract> {
  private static final String NONE = "none";

  /** Every further one needs other checks from the user. */
  private static final int MAX_RUNS = 50;

  private record Order(String steps, List<String> commands) {}

  /** Takes in the checks, and runs them unless that has been done or it is too late. */
  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    return flow.loop(
            "baseline",
            new ChecksInForce(team.settings()).ofContract(flow, "starting", contract),
            this::run)
        .until(it -> !Needs.baselineChecks(it))
        .maxRounds(MAX_RUNS);
  }

  private Ref<Contract> run(Flow flow, Ref<Contract> contract) {
    Ref<Contract> ready = askIfNone(flow, contract);
    Ref<CheckRun> before =
        flow.task(
                Beginning.BASELINE,
                ready.map(it -> new Order(it.setup().steps(), it.yardsticks().checks())),
                CheckRun.class,
                (order, context) ->
                    StartingTree.beginning(order.steps(), context).baseline(order.commands()))
            .repeatable()
            .mayWrite("**")
            .timeout(team.settings().timeBudget());
    Ref<String> warning = before.map(BaselineChecks::warning);
    flow.runIf(
        "warn", warning.map(text -> !text.isEmpty()), warn -> warn.notify("notice", warning));
    Ref<Contract> known =
        documents.publishContract(
            flow,
            ready.zip(
                before,
                (it, run) ->
                    it.withYardsticks(it.yardsticks().withBaseline(run).withBaselineDue(false))));
    // A diagnosis that is still to come reads the same output, and sorts the failures too.
    Ref<List<String>> unrelated =
        RedBaseline.unrelated(
            flow,
            known.map(
                it ->
                    it.yardsticks()
                        .baseline()
                        .filter(
                            run ->
                                Needs.change(it)
                                    && !(Needs.diagnosis(it)
                                        && it.background().diagnosis().isEmpty()))),
            agent -> team.bind(agent.role(Duty.MAIN.defaults()), Ref.of(Duty.MAIN), known));
    return excuse(flow, known, unrelated);
  }

  /** The user, on seeing these failures, may give other checks in place of a reply. */
  Ref<Contract> excuse(Flow flow, Ref<Contract> contract, Ref<List<String>> unrelated) {
    return flow.<Contract>when(
            "excusing",
            unrelated.map(names -> !names.isEmpty()),
            ask -> {
              Ref<Contract> now =
                  new ChecksInForce(team.settings()).ofContract(ask, "red", contract);
              return now.zip(
                  RedBaseline.excuse(
                      ask,
                      now.zip(
                          unrelated,
                          (it, names) -> it.yardsticks().baselineDue() ? List.of() : names)),
                  (it, failures) -> it.withYardsticks(it.yardsticks().withExcused(failures)));
            })
        .zip(contract, Optional::orElse);
  }

  /** Checks come from the user or the build file. An agent never chooses what it is measured by. */
  static Ref<Contract> askIfNone(Flow flow, Ref<Contract> contract) {
    return flow.update(
        "no-checks",
        contract,
        it ->
            Needs.checks(it)
                && it.yardsticks().checks().isEmpty()
                && it.yardsticks().checksWaivedBy().isEmpty(),
        (ask, unused) ->
            contract.zip(
                ask.ask(
                        "check-command",
                        "No check is configured, and no build file suggests one. Reply with the shell command that verifies this project, or with '"
                            + NONE
                            + "' to go on without checks and review the result yourself.")
                    .reply(),
                (it, reply) -> it.withYardsticks(replied(it.yardsticks(), reply))));
  }

  private static Yardsticks replied(Yardsticks yardsticks, Reply reply) {
    String command = reply.text().strip();
    if (command.matches("(?i)['\"`]?" + NONE + "['\"`.]*")) {
      return yardsticks.withChecksWaivedBy(reply.by());
    }
    // An empty command would exit with 0, and pass for a green check.
    return command.isEmpty() ? yardsticks : yardsticks.withChecks(command);
  }

  private static String warning(CheckRun run) {
    String red =
        run.failed().isEmpty()
            ? ""
            : "Already red before any change: " + run.judgement().evidence() + ". ";
    String rewriting =
        run.altered().isEmpty()
            ? ""
            : "The checks changed "
                + String.join(", ", run.altered())
                + ". If they always do, the task cannot pass: list that under outputPaths, and start a new run.";
    return (red + rewriting).strip();
  }
}
