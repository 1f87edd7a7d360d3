package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.templates.blocks.CheckRun;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** What the work is measured by. It comes from the user and the host, never from an agent. */
@Value.Immutable
public interface Yardsticks extends WithYardsticks {
  static Yardsticks of(
      double visualTolerance, List<String> furtherReviewers, List<String> furtherRules) {
    return ImmutableYardsticks.builder()
        .visualTolerance(visualTolerance)
        .furtherReviewers(furtherReviewers)
        .furtherRules(furtherRules)
        .build();
  }

  List<String> checks();

  /** The checks as they were last configured. With none, the user is asked for one. */
  List<String> configured();

  /** Whether these checks have yet to run on the tree before any write. */
  @Value.Default
  default boolean baselineDue() {
    return true;
  }

  /** Who said that the task may go without checks. */
  Optional<String> checksWaivedBy();

  /** How the checks stood before any write. */
  Optional<CheckRun> baseline();

  /** The failures in that baseline that the user lets stay. */
  List<String> excused();

  /** Who or what allowed a reviewer of the implementer's family. */
  Optional<String> familyWaiver();

  double visualTolerance();

  /** The roles of the reviewers that the host has added. */
  List<String> furtherReviewers();

  /** The titles of the gate's rules that the host has added. */
  List<String> furtherRules();

  /** With these checks, if the configuration has changed to them. */
  default Yardsticks configuring(List<String> lines) {
    return lines.equals(configured())
        ? this
        : withConfigured(lines)
            .withChecks(lines)
            .withChecksWaivedBy(Optional.empty())
            .withBaselineDue(true)
            .withBaseline(
                baseline()
                    .map(
                        run ->
                            run.withResults(
                                run.results().stream()
                                    .filter(result -> lines.contains(result.command()))
                                    .toList())));
  }
}
