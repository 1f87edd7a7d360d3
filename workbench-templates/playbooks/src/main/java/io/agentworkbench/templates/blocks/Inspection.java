package io.agentworkbench.templates.blocks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Answered;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.workspace.ChangeDescription;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the checks, a reviewer and a tester made of one version of a change.
 *
 * @param review empty if there was nothing that could be reviewed
 * @param acceptance empty if the product was not tried
 */
public record Inspection(
    Evidence evidence, Optional<ReviewAnswer> review, Optional<AcceptanceReport> acceptance) {
  /** One of a product that was not tried. */
  public Inspection(Evidence evidence, Optional<ReviewAnswer> review) {
    this(evidence, review, Optional.empty());
  }

  /** Has the product tried, if nothing else stands against this version. */
  public static Ref<Inspection> tried(
      Flow flow, Ref<Inspection> found, Acceptance stage, Ref<Checklist> checklist) {
    return tried(flow, Acceptance.NAME, found, stage, checklist);
  }

  static Ref<Inspection> tried(
      Flow flow, String id, Ref<Inspection> found, Acceptance stage, Ref<Checklist> checklist) {
    return flow.update(
        "clean",
        found,
        it -> it.judgement().passed(),
        (clean, it) ->
            it.zip(
                stage.run(clean, id, checklist),
                (before, report) ->
                    new Inspection(before.evidence, before.review, Optional.of(report))));
  }

  /**
   * Has the change reviewed, if it can be, and saves the answer as the artifact {@code
   * review.json}.
   */
  public static Ref<Inspection> of(Flow flow, Ref<Evidence> evidence, Review<ReviewAnswer> review) {
    Ref<Optional<ReviewAnswer>> answer =
        flow.when(
            "changed",
            evidence.map(Evidence::reviewable),
            changed -> {
              Ref<ReviewAnswer> given =
                  review
                      .with(
                          "failed checks", evidence.map(it -> CheckRun.text(it.checks().failed())))
                      .run(changed, "review", evidence.map(Evidence::diff))
                      .map(Answered::value);
              changed.artifact("review.json", given);
              return given;
            });
    return evidence.zip(answer, Inspection::new);
  }

  /**
   * Blocks the run, at the gate "reviewed", unless the checks are green and the review is clean.
   */
  public static Ref<Inspection> gate(Flow flow, Ref<Inspection> found) {
    flow.gate("reviewed")
        .judge("the checks pass and the review is clean", found.map(Inspection::judgement));
    return found;
  }

  /** The findings that must be mended. */
  public List<Finding> blockers() {
    return review.map(ReviewAnswer::blockers).orElse(List.of());
  }

  /** Whether the author has something to mend. */
  public boolean sendsBack() {
    return review.isPresent()
        && !(evidence.checks().failed().isEmpty()
            && blockers().isEmpty()
            && failedItems().isEmpty());
  }

  private List<String> failedItems() {
    return acceptance.map(it -> it.describe(AcceptanceReport.Status.FAILED)).orElse(List.of());
  }

  /** For a gate. Its evidence is all that the author needs in order to go on. */
  public Judgement judgement() {
    if (sendsBack()) {
      return Judgement.fail(faults());
    }
    if (evidence.diff().files().isEmpty() && evidence.strays().isEmpty()) {
      return Judgement.unchecked("Nothing has changed since the goal was set.");
    }
    if (!evidence.judgement().passed()) {
      return evidence.judgement();
    }
    if (acceptance.isPresent() && !acceptance.get().judgement().passed()) {
      return acceptance.get().judgement();
    }
    return review
        .map(
            it ->
                Judgement.pass(
                    Stream.concat(
                            Stream.of(it.summary()), it.findings().stream().map(Finding::headline))
                        .collect(joining("\n- "))))
        .orElse(Judgement.unchecked("The change has not been reviewed."));
  }

  /** The reviewer's words, with its advice and the excused failures as the open risks. */
  public ChangeDescription description() {
    return ChangeDescription.of(
        review.map(it -> "Review: " + it.summary()).orElse(""),
        Stream.concat(
                review.stream().flatMap(it -> it.findings().stream()).map(Finding::headline),
                evidence.tests().stillRed().stream()
                    .map(name -> "Failed before, and still does: " + name))
            .toList());
  }

  private String faults() {
    Stream<String> findings =
        blockers().stream()
            .map(
                it ->
                    "- %s\n  Evidence: %s\n  Suggested fix: %s"
                        .formatted(it.headline(), it.evidence(), it.suggestedFix()));
    Stream<String> checks =
        evidence.checks().failed().stream()
            .map(it -> "- The check %s.\n%s".formatted(it.describe(), it.output().indent(4)));
    Stream<String> items = failedItems().stream().map(it -> "- Failed when tried: " + it);
    return Stream.of(findings, checks, items)
        .flatMap(it -> it)
        .collect(joining("\n"))
        .stripTrailing();
  }
}
