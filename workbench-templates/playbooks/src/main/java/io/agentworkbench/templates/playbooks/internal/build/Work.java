package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Outcome;
import io.agentworkbench.run.Failure;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import java.util.List;
import java.util.Optional;

/**
 * A job on its way through develop, review, fix and checks.
 *
 * @param diff what has really changed in its scope
 * @param review of exactly that diff
 * @param checks of a tree that held exactly that diff
 * @param fixed whether it has had its one fix
 */
public record Work(
    Job job,
    Handoff handoff,
    Diff diff,
    Optional<TaskReview> review,
    Optional<CheckRun> checks,
    boolean fixed) {

  static Work of(Job job, Handoff handoff) {
    return new Work(
        job, handoff, new Diff("", List.of()), Optional.empty(), Optional.empty(), false);
  }

  /** What an attempt gave, or the job with the reason why it gave nothing. */
  static Work of(Job job, Outcome<Work> outcome) {
    return outcome
        .value()
        .orElseGet(
            () ->
                of(
                    job,
                    Handoff.stuck(
                        outcome.failures().stream()
                            .map(Failure::toString)
                            .collect(joining("; ")))));
  }

  Work seeing(Diff now) {
    boolean same = now.files().equals(diff.files());
    return new Work(
        job, handoff, now, review.filter(any -> same), checks.filter(any -> same), fixed);
  }

  Work reviewed(TaskReview verdict) {
    return new Work(job, handoff, diff, Optional.of(verdict), checks, fixed);
  }

  Work checked(CheckRun run) {
    return new Work(job, handoff, diff, review, Optional.of(run), fixed);
  }

  Work mended(Handoff fix) {
    return new Work(job, handoff.then(fix), diff, review, Optional.empty(), true);
  }

  boolean needsReview() {
    return undelivered().isEmpty() && review.isEmpty();
  }

  boolean needsFix() {
    return !fixed && undelivered().isEmpty() && objection().isPresent();
  }

  boolean needsFiles() {
    return handoff.status() == Handoff.Status.NEEDS_FILES
        && !job.widened()
        && !job.widenedBy(handoff.neededFiles()).scope().equals(job.scope());
  }

  /** Whether nothing speaks against it so far. */
  boolean sound() {
    return review.isPresent() && problem().isEmpty();
  }

  boolean accepted() {
    return sound() && checks.isPresent();
  }

  Optional<String> problem() {
    return undelivered().or(() -> objection().map(it -> fixed ? "after its one fix, " + it : it));
  }

  private Optional<String> undelivered() {
    return switch (handoff.status()) {
      case STUCK -> Optional.of("it was not finished: " + handoff.summary());
      case NEEDS_FILES ->
          Optional.of(
              "it needs files that it was not given, %s: %s"
                  .formatted(handoff.neededFiles(), handoff.summary()));
      case DONE ->
          diff.files().isEmpty()
              ? Optional.of(
                  "the implementer reported a change, and none of the task's files has changed")
              : Optional.empty();
      case NO_CHANGE_NEEDED -> Optional.empty();
    };
  }

  private Optional<String> objection() {
    return review
        .map(TaskReview::objections)
        .filter(objections -> !objections.isEmpty())
        .map(objections -> "the review found: " + String.join("; ", objections))
        .or(
            () ->
                checks
                    .map(CheckRun::judgement)
                    .filter(it -> !it.passed())
                    .map(it -> "the checks failed: " + it.evidence()));
  }
}
