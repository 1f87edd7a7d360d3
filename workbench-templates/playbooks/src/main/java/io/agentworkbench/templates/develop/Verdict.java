package io.agentworkbench.templates.develop;

import io.agentworkbench.Judgement;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.internal.policy.Outcomes;
import java.util.List;

/** Where a run of {@link Develop} stands. It comes from the run's record, never from a document. */
public enum Verdict {
  /** Everything that the task needs was verified, and approved where that is required. */
  PASS,
  /** Something is known to be wrong, or an agent broke a rule. */
  BLOCKED,
  /** Something could not be verified, no agent saw a note, or the run has not reached its end. */
  INCOMPLETE,
  /** A question or a product decision waits for the user. */
  NEEDS_USER_DECISION,
  /** The gate is open, and the change waits for a developer's approval. */
  NEEDS_DEVELOPER_REVIEW;

  /** The verdict of a run in any status. A dry run verifies nothing, so it is incomplete. */
  public static Verdict of(RunResult<?> run) {
    if (run.dryRun()) {
      return INCOMPLETE;
    }
    return switch (run.status()) {
      case COMPLETED ->
          accepted(run) && run.notes().stream().noneMatch(note -> note.seenBy().isEmpty())
              ? PASS
              : INCOMPLETE;
      case WAITING ->
          run.questions().stream()
                  .anyMatch(
                      question -> StepPaths.matches(question.step(), Outcomes.DEVELOPER_REVIEW))
              ? NEEDS_DEVELOPER_REVIEW
              : NEEDS_USER_DECISION;
      case BLOCKED -> onlyUnchecked(run) ? INCOMPLETE : BLOCKED;
      case RUNNING, SUSPENDED, FAILED, CANCELLED -> INCOMPLETE;
    };
  }

  private static boolean accepted(RunResult<?> run) {
    return run.gates().stream()
        .anyMatch(gate -> gate.open() && StepPaths.matches(gate.step(), Outcomes.ACCEPTANCE));
  }

  private static boolean onlyUnchecked(RunResult<?> run) {
    List<Failure> stops = run.failures().stream().filter(failure -> !failure.tolerated()).toList();
    return stops.stream().allMatch(failure -> failure.kind() == Failure.Kind.GATE)
        && run.gates().stream()
            .filter(gate -> stops.stream().anyMatch(failure -> failure.step().equals(gate.step())))
            .flatMap(gate -> gate.rules().stream())
            .noneMatch(rule -> rule.judgement().status() == Judgement.Status.FAIL);
  }

  /** As documents spell it, such as "NEEDS USER DECISION". */
  public String label() {
    return name().replace('_', ' ');
  }
}
