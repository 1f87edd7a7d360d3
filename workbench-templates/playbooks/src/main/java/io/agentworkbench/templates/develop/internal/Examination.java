package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.Severity;
import io.agentworkbench.templates.develop.answers.Proposal;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Findings;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;

/** One round of judging what has been measured: the reviews, and then what they bring up. */
record Examination(Team team, Documents documents) implements Stage<Task, Task> {
  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    task = new IndependentReview(team).define(flow, task);
    documents.publish(flow, task, Page.REVIEW, Page.REVIEW_SECONDARY, Page.TEST_REPORT);
    task =
        flow.update(
            "escalation",
            task,
            it -> !it.results().findings().disputed().isEmpty(),
            new Escalation(team, documents));
    return documents
        .onContract(team, Decisions::new)
        .define(flow, task)
        .zip(task, Examination::rejectionsAsFindings);
  }

  /** A decision that a reviewer found is already in the code, so its rejection is a defect. */
  private static Task rejectionsAsFindings(Task after, Task before) {
    Findings findings = after.results().findings();
    for (Decision decision :
        Lists.union(after.contract().rejectedSince(before.contract()), stillCarriedOut(after))) {
      Reply reply = decision.reply().orElseThrow();
      Proposal proposal = decision.proposal();
      Finding finding =
          new Finding(
              "",
              Severity.P1,
              String.join(", ", proposal.affectedAreas()),
              0,
              "The code carries out a decision that the user rejected: " + proposal.decision(),
              proposal.evidence(),
              reply.text(),
              decision.id());
      findings =
          findings.with(
              new Point.Report(
                  reply.by(), Optional.empty(), after.results().rounds(), finding, false));
    }
    return after.with(after.results().withFindings(findings));
  }

  /** The rejected decisions that the latest review finds in the code all the same. */
  private static List<Decision> stillCarriedOut(Task task) {
    List<Proposal> found =
        task.results()
            .review()
            .map(review -> review.answer().unrecordedDecisions())
            .orElse(List.of());
    return task.contract().decisions(Decision.Status.REJECTED).stream()
        .filter(decision -> found.stream().anyMatch(decision::restatedBy))
        .toList();
  }
}
