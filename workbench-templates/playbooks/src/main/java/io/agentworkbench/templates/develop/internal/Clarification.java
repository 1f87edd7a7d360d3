package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.answers.Ambiguity;
import io.agentworkbench.templates.develop.answers.Explanation;
import io.agentworkbench.templates.develop.answers.TaskType;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import java.util.List;
import java.util.Optional;

/** Takes to the user only what matters, and what the code and docs cannot settle. */
record Clarification(Team team, Documents documents) implements Stage<Contract, Contract> {
  static boolean needed(Contract contract) {
    return !material(contract.brief().ambiguities()).isEmpty() || !leftOpen(contract).isEmpty();
  }

  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    Ref<List<Ambiguity>> fromIntake = contract.map(it -> material(it.brief().ambiguities()));
    Ref<List<Ambiguity>> open =
        flow.when(
                "researched",
                contract.map(it -> !it.background().research().isEmpty()),
                again ->
                    team.consult(again, "triage", Explanation.class, Duty.MAIN, contract)
                        .with("ambiguities", fromIntake)
                        .with("open questions", contract.map(Clarification::leftOpen))
                        .map(Explanation::ambiguities))
            .zip(fromIntake, Optional::orElse);
    return documents.publishContract(flow, contract.zip(askUser(flow, open), Contract::clarified));
  }

  /** Asks about those of the ambiguities that need the user. */
  static Ref<List<Exchange>> askUser(Flow flow, Ref<List<Ambiguity>> ambiguities) {
    return flow.pipeline(
        "ambiguity",
        ambiguities.map(Clarification::material),
        (Flow each, Ref<Ambiguity> ambiguity) ->
            each.ask("question", ambiguity.map(Ambiguity::question), Shape.of(String.class))
                .showing("why it is open", ambiguity.map(Ambiguity::whyUnsettled))
                .reply()
                .zip(
                    ambiguity,
                    (reply, asked) -> new Exchange(asked.question(), reply.text(), reply.by())));
  }

  private static List<Ambiguity> material(List<Ambiguity> ambiguities) {
    return ambiguities.stream().filter(Ambiguity::needsUser).toList();
  }

  /** What research could not answer, where further work depends on it. */
  private static List<String> leftOpen(Contract contract) {
    return contract.type() == TaskType.RESEARCH
        ? List.of()
        : contract.background().research().stream()
            .flatMap(notes -> notes.openQuestions().stream())
            .toList();
  }
}
