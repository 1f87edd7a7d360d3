package io.agentworkbench.templates.playbooks.internal.goal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Finding;
import io.agentworkbench.templates.blocks.internal.Review;
import io.agentworkbench.templates.internal.text.Markup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the checks and the reviewer made of a tree. Without changes there is no review. */
record Examination(List<CheckRun.Result> failedChecks, Optional<Review> review) {
  static final Examination NO_CHANGES = new Examination(List.of(), Optional.empty());

  List<Finding> blockers() {
    return review.map(Review::blockers).orElse(List.of());
  }

  boolean sendsBack() {
    return !failedChecks.isEmpty() || !blockers().isEmpty();
  }

  /** Its evidence is all that the author needs in order to go on. */
  Judgement judgement() {
    if (review.isEmpty()) {
      return Judgement.unchecked("Nothing has changed since the goal was set.");
    }
    if (!sendsBack()) {
      Stream<String> advice = review.get().findings().stream().map(Finding::headline);
      return Judgement.pass(
          Stream.concat(Stream.of(review.get().summary()), advice).collect(joining("\n- ")));
    }
    Stream<String> findings =
        blockers().stream()
            .map(
                it ->
                    "- %s\n  Evidence: %s\n  Suggested fix: %s"
                        .formatted(it.headline(), it.evidence(), it.suggestedFix()));
    Stream<String> checks =
        failedChecks.stream()
            .map(
                it ->
                    "- The check %s exited with %d.\n%s"
                        .formatted(
                            Markup.code(it.command()), it.exitCode(), it.output().indent(4)));
    return Judgement.fail(Stream.concat(findings, checks).collect(joining("\n")).stripTrailing());
  }
}
