package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.templates.blocks.internal.Finding;
import io.agentworkbench.templates.blocks.internal.Severity;
import io.agentworkbench.templates.develop.internal.answers.Proposal;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Ledger;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Measures an L2 change and has it judged. It runs again after every fix round. */
final class Verification {
  private Verification() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "verification",
        task,
        known -> known.next() == Task.Next.VERIFY,
        scope -> verify(scope, kit, task));
  }

  static Ref<Task> verify(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Task> measured =
        flow.group(
            "measure",
            each -> kit.publish(each, Measurement.run(each, kit, task), Page.TEST_REPORT));
    Ref<Task> captured = VisualMatch.verify(flow, kit, measured);
    return Kit.onlyIf(
            flow,
            "judge",
            captured,
            known -> Needs.judging(known) && !reviewStands(known),
            each -> judge(each, kit, FamilyWaiver.beforeReview(each, captured)))
        .map(known -> known.withNext(Task.Next.ACCEPT));
  }

  /**
   * A fix round for a red check may change nothing, and a clean review of that very tree is not
   * paid for again.
   */
  private static boolean reviewStands(Task task) {
    return task.fixRounds() > 0
        && task.decisions(Decision.Status.REJECTED).isEmpty()
        && Stream.of(Rule.REVIEWS, Rule.CRITERIA, Rule.FINDINGS)
            .allMatch(rule -> rule.judge(task).passed());
  }

  /** Reviews and tests what has been measured, and settles what that brings up. */
  static Ref<Task> judge(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Task> reviewed = IndependentReview.run(flow, kit, task);
    Ref<Task> ruled = Escalation.run(flow, kit, reviewed);
    return Decisions.settle(flow, kit, ruled).zip(ruled, Verification::rejectionsAsFindings);
  }

  /** A decision that a reviewer found is already in the code, so its rejection is a defect. */
  private static Task rejectionsAsFindings(Task after, Task before) {
    Ledger ledger = after.ledger();
    for (Decision decision :
        Lists.union(Decisions.newlyRejected(before, after), stillCarriedOut(after))) {
      Reply reply = decision.reply().orElseThrow();
      Finding finding =
          new Finding(
              "",
              Severity.P1,
              String.join(", ", decision.proposal().affectedAreas()),
              0,
              "The code carries out a decision that the user rejected: "
                  + decision.proposal().decision(),
              decision.proposal().evidence(),
              reply.text(),
              decision.id());
      ledger =
          ledger.with(
              new Point.Report(
                  reply.by(), Optional.empty(), after.reviews().size(), finding, false));
    }
    return after.withLedger(ledger);
  }

  /** The rejected decisions that the latest review finds in the code all the same. */
  private static List<Decision> stillCarriedOut(Task task) {
    List<Proposal> found =
        task.review().map(review -> review.answer().unrecordedDecisions()).orElse(List.of());
    return task.decisions(Decision.Status.REJECTED).stream()
        .filter(decision -> found.stream().anyMatch(decision::restatedBy))
        .toList();
  }
}
