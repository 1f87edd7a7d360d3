package io.agentworkbench.templates.playbooks.internal.everyday;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One implementation, put to the checks and then, as far as it gets, to a verifier and a reviewer.
 *
 * @param test whether the test that failed first is as it was, with an implementation beside it
 * @param verification empty where that stage is not part of the run
 */
record Trial(
    CheckRun checks,
    Diff diff,
    Judgement test,
    Optional<Judgement> verification,
    Optional<ReviewAnswer> review) {
  static final Judgement NOT_REACHED = Judgement.unchecked("The work did not get this far.");

  List<String> changed() {
    return diff.paths();
  }

  boolean green() {
    return checks.judgement().passed() && test.passed();
  }

  boolean verified() {
    return green() && verification.map(Judgement::passed).orElse(true);
  }

  boolean clean() {
    return verified() && reviewed().passed();
  }

  Judgement reviewed() {
    return review
        .map(
            it ->
                it.blockers().isEmpty()
                    ? Judgement.pass(it.summary())
                    : Judgement.fail(
                        it.blockers().stream().map(Finding::headline).collect(joining("\n"))))
        .orElse(NOT_REACHED);
  }

  Trial with(Optional<Judgement> verified, Optional<ReviewAnswer> reviewed) {
    return new Trial(checks, diff, test, verified, reviewed);
  }

  /** For the agent that looks for the cause. */
  Map<String, Object> problems() {
    Map<String, Object> all = new TreeMap<>();
    all.put("failedChecks", checks.failed());
    all.put("reviewFindings", review.map(ReviewAnswer::blockers).orElse(List.of()));
    all.put(
        "other",
        Stream.concat(Stream.of(test), verification.stream())
            .filter(it -> !it.passed() && !it.equals(NOT_REACHED))
            .map(Judgement::evidence)
            .toList());
    return all;
  }

  Note note(String heading) {
    return Note.of(
            Page.PROGRESS
                .entry(heading)
                .list("Changed", changed())
                .checks(checks.results())
                .text("Problem", test.passed() ? "" : test.evidence())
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
}
