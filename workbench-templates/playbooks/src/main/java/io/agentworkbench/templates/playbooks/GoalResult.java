package io.agentworkbench.templates.playbooks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.Shape;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.List;

/**
 * What the last review of a {@link Goal} came to.
 *
 * @param detail the reviewer's conclusion, the findings, or why there was no review
 */
public record GoalResult(Status status, String detail) {
  /** Only {@code CLEAN} is a pass. */
  public enum Status {
    CLEAN("reviewed and clean"),
    FINDINGS("reviewed, with findings"),
    /** A test is lost or rewritten, which only a person can accept. */
    DOUBTS("reviewed, with changes to tests that only you can accept"),
    NOT_REVIEWED("not reviewed");

    private final String label;

    Status(String label) {
      this.label = label;
    }

    /** For people. */
    public String label() {
      return label;
    }
  }

  /** The result of a run of either of {@link Goal}'s workflows, however it stopped. */
  public static GoalResult of(RunResult<?> run) {
    if (run.dryRun()) {
      return new GoalResult(Status.NOT_REVIEWED, "This was a dry run.");
    }
    if (run.status() == RunStatus.COMPLETED) {
      return Shape.of(GoalResult.class).fromJson(Shape.toJson(run.output()));
    }
    if (run.failures().isEmpty()) {
      return new GoalResult(Status.NOT_REVIEWED, "The run is " + run.status() + ".");
    }
    if (run.failures().stream().allMatch(failure -> failure.kind() == Failure.Kind.GATE)) {
      // The first rule is the review's. A second one is about the tests.
      List<Judgement> rules =
          run.gates().getLast().rules().stream().map(rule -> rule.judgement()).toList();
      Status status =
          switch (rules.getFirst().status()) {
            case PASS -> Status.DOUBTS;
            case FAIL -> Status.FINDINGS;
            default -> Status.NOT_REVIEWED;
          };
      return new GoalResult(
          status,
          rules.reversed().stream()
              .filter(it -> !it.passed())
              .map(Judgement::evidence)
              .collect(joining("\n")));
    }
    return new GoalResult(
        Status.NOT_REVIEWED, run.failures().stream().map(Failure::toString).collect(joining("\n")));
  }
}
