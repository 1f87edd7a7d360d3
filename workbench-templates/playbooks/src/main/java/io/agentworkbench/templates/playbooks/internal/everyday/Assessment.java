package io.agentworkbench.templates.playbooks.internal.everyday;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the checks and then, as far as it got, a verifier and a reviewer made of one implementation.
 *
 * @param implemented whether more than the test has changed
 * @param verification empty where that stage is not part of the run
 */
record Assessment(
    Evidence evidence,
    Judgement implemented,
    Optional<Judgement> verification,
    Optional<ReviewAnswer> review) {
  static final Judgement NOT_REACHED = Judgement.unchecked("The work did not get this far.");

  List<String> changed() {
    return evidence.diff().paths();
  }

  boolean green() {
    return evidence.judgement().passed() && implemented.passed();
  }

  boolean verified() {
    return green() && verification.map(Judgement::passed).orElse(true);
  }

  boolean clean() {
    return verified() && reviewed().passed();
  }

  /** Checks that give no verdict on the tree are nothing that a repair could mend. */
  boolean mendable() {
    return !clean() && evidence.judgement().status() != Judgement.Status.UNCHECKED;
  }

  List<Finding> blockers() {
    return review.map(ReviewAnswer::blockers).orElse(List.of());
  }

  Judgement reviewed() {
    return blockers().isEmpty()
        ? review.map(it -> Judgement.pass(it.summary())).orElse(NOT_REACHED)
        : Judgement.fail(blockers().stream().map(Finding::headline).collect(joining("\n")));
  }

  Assessment withVerification(Judgement verdict) {
    return new Assessment(evidence, implemented, Optional.of(verdict), review);
  }

  Assessment withReview(ReviewAnswer answer) {
    return new Assessment(evidence, implemented, verification, Optional.of(answer));
  }

  /** For the agent that looks for the cause. */
  Map<String, Object> problems() {
    return new TreeMap<>(
        Map.of(
            "reviewFindings",
            blockers(),
            "other",
            objections(
                Stream.concat(
                    Stream.of(evidence.judgement(), implemented), verification.stream()))));
  }

  Note note(String heading) {
    return Note.of(
            Page.PROGRESS
                .entry(heading)
                .list("Changed", changed())
                .checks(evidence.checks().results())
                .list("Problems", objections(Stream.of(evidence.judgement(), implemented)))
                .list(
                    "Verification",
                    verification.stream().flatMap(it -> it.evidence().lines()).toList())
                .text("Review", review.map(ReviewAnswer::summary).orElse(""))
                .list(
                    "Findings",
                    review.stream()
                        .flatMap(it -> it.findings().stream())
                        .map(Finding::headline)
                        .toList()))
        .reaching(Milestone.GREEN, green())
        .reaching(Milestone.VERIFIED, verified())
        .reaching(Milestone.REVIEWED, clean());
  }

  private static List<String> objections(Stream<Judgement> judgements) {
    return judgements
        .filter(it -> !it.passed() && !it.equals(NOT_REACHED))
        .map(Judgement::evidence)
        .toList();
  }
}
