package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.develop.answers.Assessment;
import io.agentworkbench.templates.develop.answers.CodeReview;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.answers.TestReport;
import io.agentworkbench.workspace.FileChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** What the engine measured, and what those who examined the work made of it. */
@Value.Immutable
@SuppressWarnings("unchecked") // The generated withReviews takes generic varargs.
public interface Results extends WithResults {
  Optional<Evidence> evidence();

  /** Whether that evidence has to be taken again, as when it is of other checks. */
  @Value.Default
  default boolean outdated() {
    return false;
  }

  /** What the host's own rules make of that evidence, by title. */
  Map<String, Judgement> furtherRules();

  /** The checks that were red when the user put others in their place. */
  List<String> droppedChecks();

  /** A pass under the other checks says nothing of those. */
  default Stream<String> droppedRisks() {
    return droppedChecks().stream()
        .map(
            command ->
                "The check `" + command + "` was red when it was replaced, and has not run since.");
  }

  List<Capture> captures();

  /** What came of trying the version that the evidence is about. */
  Optional<AcceptanceReport> tried();

  /** The criteria that failed then, with what happened. */
  default List<String> failedItems() {
    return tried().map(it -> it.describe(AcceptanceReport.Status.FAILED)).orElse(List.of());
  }

  /** The primary reviews, in order. */
  List<Opinion<CodeReview>> reviews();

  Optional<Opinion<CodeReview>> secondaryReview();

  Optional<Opinion<TestReport>> testReport();

  /** The latest review by each of the host's own reviewers, by role. */
  Map<String, Opinion<ReviewAnswer>> furtherReviews();

  Optional<Assessment> assessment();

  @Value.Default
  default Findings findings() {
    return Findings.NONE;
  }

  /** How often the work has been examined. */
  @Value.Default
  default int rounds() {
    return 0;
  }

  /** How many of those rounds were of a version that has been before the gate already. */
  @Value.Default
  default int earlierRounds() {
    return 0;
  }

  /** The change as it was in the latest of those rounds. */
  List<FileChange> examined();

  /** The walkthrough that the reviewer read in that round. */
  Optional<Handoff.Walkthrough> examinedWalkthrough();

  /** What that round's reviewers found the walkthrough to say wrongly. */
  default List<String> walkthroughErrors() {
    return Stream.concat(review().stream(), secondaryReview().stream())
        .filter(review -> review.round() == rounds() && examinedWalkthrough().isPresent())
        .flatMap(review -> review.answer().walkthroughErrors().stream())
        .filter(error -> !error.isBlank())
        .distinct()
        .toList();
  }

  /** The revision of the contract in that round. */
  @Value.Default
  default int examinedRevision() {
    return 0;
  }

  /** Whether a check was red in that round. */
  @Value.Default
  default boolean examinedRed() {
    return false;
  }

  default Optional<Opinion<CodeReview>> review() {
    return reviews().reversed().stream().findFirst();
  }

  default List<CheckRun.Result> checkResults() {
    return evidence().map(seen -> seen.checks().results()).orElse(List.of());
  }

  default List<CheckRun.Result> failedChecks() {
    return evidence().map(seen -> seen.checks().failed()).orElse(List.of());
  }

  /** The host's own rules that are broken, each with its evidence. */
  default List<String> brokenRules() {
    return furtherRules().entrySet().stream()
        .filter(rule -> rule.getValue().status() == Judgement.Status.FAIL)
        .map(rule -> rule.getKey() + ": " + rule.getValue().evidence())
        .toList();
  }
}
