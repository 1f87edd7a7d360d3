package io.agentworkbench.templates.develop.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.templates.develop.internal.answers.Proposal;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.stream.Stream;

/** Records the decisions, and holds the task until the user has made each product decision. */
final class Decisions {
  private static final int MAX_QUESTIONS = 10;

  private Decisions() {}

  static Ref<Task> settle(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "deciding",
        task,
        known -> !known.decisions().isEmpty(),
        scope ->
            scope
                .<Task>loop(
                    "product",
                    kit.publish(scope, task, Page.DECISIONS),
                    (round, last) -> askAll(round, kit, last))
                .until(known -> known.decisions().stream().noneMatch(Decision::awaitsUser))
                .maxRounds(MAX_QUESTIONS));
  }

  static List<Decision> newlyRejected(Task before, Task after) {
    return after.decisions(Decision.Status.REJECTED).stream()
        .filter(decision -> !before.decisions().contains(decision))
        .toList();
  }

  private static Ref<Task> askAll(Flow flow, Kit kit, Ref<Task> task) {
    Ref<List<Decision>> replied =
        flow.<Decision, Decision>pipeline(
                "decision",
                task.map(known -> known.decisions().stream().filter(Decision::awaitsUser).toList()),
                (each, decision) -> ask(each, explainIfAsked(each, kit, task, decision)))
            .key(Decision::id);
    return kit.publish(flow, task.zip(replied, Decisions::replacing), Page.DECISIONS);
  }

  private static Ref<Decision> explainIfAsked(
      Flow flow, Kit kit, Ref<Task> task, Ref<Decision> decision) {
    return flow.branch(
        "deferred",
        decision.map(known -> known.status() == Decision.Status.DEFERRED),
        yes -> {
          Ref<String> question =
              decision.map(
                  known -> "About " + known.id() + ": " + known.reply().orElseThrow().text());
          return decision.zip(
              question,
              Clarification.explain(yes, kit, task, question),
              (known, asked, answer) ->
                  known.explained(new Exchange(asked, answer.explanation(), Crew.MAIN.id())));
        },
        no -> decision);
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
    return decision.zip(reply, Decision::replied);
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

  private static Task replacing(Task task, List<Decision> replied) {
    return task.withDecisions(
        task.decisions().stream()
            .map(
                known ->
                    replied.stream()
                        .filter(each -> each.id().equals(known.id()))
                        .findFirst()
                        .orElse(known))
            .toList());
  }
}
