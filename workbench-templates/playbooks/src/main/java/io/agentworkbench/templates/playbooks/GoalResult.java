package io.agentworkbench.templates.playbooks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.Shape;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;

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
      Judgement found = run.gates().getLast().rules().getFirst().judgement();
      boolean findings = found.status() == Judgement.Status.FAIL;
      return new GoalResult(findings ? Status.FINDINGS : Status.NOT_REVIEWED, found.evidence());
    }
    return new GoalResult(
        Status.NOT_REVIEWED, run.failures().stream().map(Failure::toString).collect(joining("\n")));
  }
}
