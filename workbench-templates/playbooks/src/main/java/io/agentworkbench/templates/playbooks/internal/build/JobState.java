package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Outcome;
import io.agentworkbench.run.Failure;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Evidence;
import java.util.List;
import java.util.Optional;

/**
 * A job on its way through develop, review, fix and checks.
 *
 * @param base the accepted tree that it is measured from
 * @param diff what has really changed in its scope
 * @param review of exactly that diff
 * @param evidence about a tree that held exactly that diff
 * @param fixed whether it has had its one fix
 */
public record JobState(
    Job job,
    ImplementerAnswer answer,
    String base,
    Diff diff,
    Optional<TaskReview> review,
    Optional<Evidence> evidence,
    boolean fixed) {

  static JobState of(Job job, ImplementerAnswer answer) {
    return new JobState(
        job, answer, "", new Diff("", List.of()), Optional.empty(), Optional.empty(), false);
  }

  /** What an attempt gave, or the job with the reason why it gave nothing. */
  static JobState of(Job job, Outcome<JobState> outcome) {
    String why = outcome.failures().stream().map(Failure::toString).collect(joining("; "));
    return outcome.value().orElseGet(() -> of(job, ImplementerAnswer.stuck(why)));
  }

  JobState on(String tree) {
    return new JobState(job, answer, tree, diff, review, evidence, fixed);
  }

  /** With its own part of a diff that may hold other jobs' files too. */
  JobState seeing(Diff all) {
    Diff own = job.scope().within(all);
    boolean same = own.files().equals(diff.files());
    return new JobState(
        job, answer, base, own, review.filter(any -> same), evidence.filter(any -> same), fixed);
  }

  JobState reviewed(TaskReview verdict) {
    return new JobState(job, answer, base, diff, Optional.of(verdict), evidence, fixed);
  }

  JobState measured(Evidence found) {
    JobState seen = seeing(found.diff());
    return new JobState(job, answer, base, seen.diff, seen.review, Optional.of(found), fixed);
  }

  JobState mended(ImplementerAnswer fix) {
    return new JobState(job, answer.then(fix), base, diff, review, evidence, true);
  }

  boolean needsReview() {
    return undelivered().isEmpty() && review.isEmpty();
  }

  boolean needsFix() {
    return !fixed && undelivered().isEmpty() && objection().isPresent();
  }

  boolean needsFiles() {
    return answer.status() == ImplementerAnswer.Status.NEEDS_FILES
        && !job.widened()
        && !job.widenedBy(answer.neededFiles()).scope().equals(job.scope());
  }

  /** Whether nothing speaks against it so far. */
  boolean sound() {
    return review.isPresent() && problem().isEmpty();
  }

  boolean accepted() {
    return sound() && evidence.isPresent();
  }

  Optional<String> problem() {
    return undelivered().or(() -> objection().map(it -> fixed ? "after its one fix, " + it : it));
  }

  private Optional<String> undelivered() {
    return switch (answer.status()) {
      case STUCK -> Optional.of("it was not finished: " + answer.summary());
      case NEEDS_FILES ->
          Optional.of(
              "it needs files that it was not given, %s: %s"
                  .formatted(answer.neededFiles(), answer.summary()));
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
                evidence
                    // The doubts about its tests wait for the end of the build.
                    .map(found -> found.apartFromTests().judgement())
                    .filter(it -> !it.passed())
                    .map(it -> "the checks failed: " + it.evidence()));
  }
}
