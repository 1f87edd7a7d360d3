package io.agentworkbench.testing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.agentworkbench.Workflow;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.testing.internal.Outline;
import io.agentworkbench.testing.internal.RunOutcome;
import io.agentworkbench.testing.internal.Spans;
import io.agentworkbench.testing.internal.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Which steps of a workflow some runs have reached. Share one among tests with {@link
 * Scenario#covering}, and read it after the last. Steps that a script or a computed workflow makes
 * while it runs are not counted. Thread-safe.
 */
public final class Coverage {
  private final Outline outline;
  private final Set<String> reached = ConcurrentHashMap.newKeySet();

  Coverage(Outline outline) {
    this.outline = outline;
  }

  /** A coverage in which no step has been reached yet. */
  public static Coverage of(Workflow<?, ?> workflow) {
    return new Coverage(new Outline(workflow));
  }

  /**
   * The steps that no run began, in the order written, without those inside them. Their paths name
   * forks and cases, and neither items nor rounds.
   */
  public List<String> unreached() {
    List<String> missed = new ArrayList<>();
    for (String step : outline.steps().keySet()) {
      if (!reached.contains(step)
          && (missed.isEmpty() || !StepPaths.within(step, missed.getLast()))) {
        missed.add(step);
      }
    }
    return List.copyOf(missed);
  }

  /** Asserts that every step was reached, but for these and what is inside them. */
  public void assertComplete(String... exceptSteps) {
    List<String> missed =
        unreached().stream()
            .filter(path -> Stream.of(exceptSteps).noneMatch(step -> StepPaths.matches(path, step)))
            .toList();
    if (!missed.isEmpty()) {
      throw new AssertionError(describe(missed));
    }
  }

  /** How many steps were reached, and the others with their source lines. */
  @Override
  public String toString() {
    return describe(unreached());
  }

  private String describe(List<String> missed) {
    return Wording.plain(
        "The runs of '%s' reached %d of %s."
                .formatted(
                    outline.workflow(),
                    reached.size(),
                    Wording.count(outline.steps().size(), "step"))
            + (missed.isEmpty() ? "" : " None reached:")
            + missed.stream()
                .map(
                    path ->
                        "\n  "
                            + StepPaths.display(path)
                            + " ("
                            + requireNonNull(outline.steps().get(path)).source()
                            + ")")
                .collect(joining()));
  }

  void requireOf(Outline other) {
    if (!outline.workflow().equals(other.workflow())) {
      throw new IllegalArgumentException(
          "The coverage is of the workflow '"
              + outline.workflow()
              + "', not '"
              + other.workflow()
              + "'. Keep one for each.");
    }
  }

  void add(RunOutcome<?> run) {
    new Spans(run.events()).paths().forEach(path -> outline.defined(path).ifPresent(reached::add));
  }
}
