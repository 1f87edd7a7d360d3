package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.answers.Explanation;
import io.agentworkbench.templates.develop.internal.documents.ReviewPackage;
import io.agentworkbench.templates.develop.internal.policy.Outcomes;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Lists;
import java.util.List;
import java.util.Optional;

/**
 * Shows the criteria and the plan before anything is written, and waits there if the user has asked
 * to. A request for changes joins the criteria.
 */
record PlanReview(Team team, Documents documents) implements Stage<Contract, Contract> {
  private static final int MAX_QUESTIONS = 50;

  private record Talk(Optional<Reply> reply, List<Exchange> explanations) {
    boolean questioned() {
      return reply.filter(it -> it.kind() == Reply.Kind.CLARIFICATION_WANTED).isPresent();
    }
  }

  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    flow.runIf(
        "unreviewed",
        contract.map(it -> !it.request().reviewPlan()),
        show -> show.notify("outline", contract.map(ReviewPackage::plan)));
    return flow.update("reviewed", contract, it -> it.request().reviewPlan(), this::review);
  }

  private Ref<Contract> review(Flow flow, Ref<Contract> contract) {
    return flow.<Talk>loop(
            "asking",
            Ref.of(new Talk(Optional.empty(), List.of())),
            (round, talk) -> ask(round, contract, talk))
        .until(talk -> talk.reply().isPresent() && !talk.questioned())
        .maxRounds(MAX_QUESTIONS)
        .zip(
            contract,
            (talk, it) ->
                talk.reply()
                    .filter(reply -> reply.kind() == Reply.Kind.CHANGES_WANTED)
                    .map(reply -> it.requesting(reply.text()))
                    .orElse(it));
  }

  private Ref<Talk> ask(Flow flow, Ref<Contract> contract, Ref<Talk> before) {
    Ref<Optional<String>> answers = before.map(it -> ReviewPackage.answers(it.explanations()));
    Ref<Reply> reply =
        flow.approval(Outcomes.PLAN_REVIEW)
            .mayRefuse()
            .question("Approve the plan and its criteria, ask for changes, or ask a question.")
            .showing("plan", contract.map(ReviewPackage::plan))
            .showing("your questions", answers);
    return flow.update(
        "question",
        before.zip(reply, (it, given) -> new Talk(Optional.of(given), it.explanations())),
        Talk::questioned,
        (main, talk) ->
            talk.zip(
                reply,
                team.consult(main, "explain", Explanation.class, Duty.MAIN, contract)
                    .with("question", reply.map(Reply::text))
                    .with("earlier questions", answers),
                (it, asked, given) ->
                    new Talk(
                        it.reply(),
                        Lists.plus(
                            it.explanations(),
                            new Exchange(asked.text(), given.explanation(), Duty.MAIN.id())))));
  }
}
