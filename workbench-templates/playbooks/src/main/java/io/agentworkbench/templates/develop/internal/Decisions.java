package io.agentworkbench.templates.develop.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.answers.Explanation;
import io.agentworkbench.templates.develop.answers.Proposal;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Lists;
import java.util.List;
import java.util.stream.Stream;

/** Records the decisions, and holds the task until the user has made each that is theirs. */
record Decisions(Team team, Documents documents) implements Stage<Contract, Contract> {
  private static final int MAX_QUESTIONS = 10;

  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    return flow.update("decisions", contract, it -> !it.decisions().isEmpty(), this::settle);
  }

  private Ref<Contract> settle(Flow flow, Ref<Contract> contract) {
    return flow.loop(
            "asking", documents.publishContract(flow, contract, Page.DECISIONS), this::askAll)
        .until(it -> it.decisions().stream().noneMatch(Decision::awaitsUser))
        .maxRounds(MAX_QUESTIONS);
  }

  private Ref<Contract> askAll(Flow flow, Ref<Contract> contract) {
    Ref<List<Decision>> replied =
        flow.<Decision, Decision>pipeline(
                "decision",
                contract.map(it -> it.decisions().stream().filter(Decision::awaitsUser).toList()),
                (each, decision) ->
                    ask(
                        each,
                        each.update(
                            "questioned",
                            decision,
                            it -> it.status() == Decision.Status.DEFERRED,
                            (main, it) -> explain(main, contract, it))))
            .key(Decision::id);
    return documents.publishContract(
        flow, contract.zip(replied, Decisions::replacing), Page.DECISIONS);
  }

  private Ref<Decision> explain(Flow flow, Ref<Contract> contract, Ref<Decision> decision) {
    Ref<String> question =
        decision.map(it -> "About " + it.id() + ": " + it.reply().orElseThrow().text());
    Ref<Explanation> answer =
        team.consult(flow, "explain", Explanation.class, Duty.MAIN, contract)
            .with("question", question)
            .with("earlier questions", decision.map(it -> Lists.ifAny(it.explanations())));
    return decision.zip(
        question,
        answer,
        (it, asked, given) ->
            it.withExplanations(
                Lists.plus(
                    it.explanations(), new Exchange(asked, given.explanation(), Duty.MAIN.id()))));
  }

  private static Ref<Decision> ask(Flow flow, Ref<Decision> decision) {
    Ref<Reply> reply =
        flow.approval("product-decision")
            .mayRefuse()
            .question(
                decision.map(
                    known ->
                        "%s, %s: %s\nApprove it, or reject it and say what you want instead."
                            .formatted(
                                known.id(), known.proposal().title(), known.proposal().decision())))
            .showing("decision", decision.map(Decisions::brief));
    return decision.zip(reply, Decision::withReply);
  }

  private static String brief(Decision decision) {
    Proposal proposal = decision.proposal();
    return Stream.of(
            Stream.of("Problem: " + proposal.problem()),
            proposal.options().stream().map(option -> "Option: " + option),
            Stream.of("Why: " + proposal.rationale(), "Trade-offs: " + proposal.tradeOffs()),
            decision.explanations().stream()
                .map(exchange -> exchange.question() + "\n" + exchange.response()))
        .flatMap(lines -> lines)
        .collect(joining("\n"));
  }

  private static Contract replacing(Contract contract, List<Decision> replied) {
    return contract.withDecisions(
        contract.decisions().stream()
            .map(
                known ->
                    replied.stream()
                        .filter(each -> each.id().equals(known.id()))
                        .findFirst()
                        .orElse(known))
            .toList());
  }
}
