package io.agentworkbench.testing;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.internal.Explorer;
import io.agentworkbench.testing.internal.RunOutcome;
import io.agentworkbench.testing.internal.Wording;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The runs of a {@link Scenario} under each combination of its choices.
 *
 * <pre>{@code
 * scenario.agent("review").answer(clean).or().answer(blocker).or().fail("crashed");
 * scenario.explore().assertNever("completes with a blocker",
 *     run -> run.completed() && run.answers("review", Review.class).contains(blocker));
 * }</pre>
 *
 * <p>A failure prints the smallest path that breaks the claim: the one in which the fewest calls
 * depart from their first choice, and of those the shortest. A claim that throws is broken.
 */
public final class Exploration<O> {
  private final List<TestRun<O>> runs;
  private final boolean exhaustive;
  private final int bound;

  Exploration(Explorer.Found<O> found, int bound) {
    runs = found.runs().stream().sorted(Explorer.smallestFirst()).map(TestRun::new).toList();
    exhaustive = found.exhaustive();
    this.bound = bound;
  }

  /** All its runs, the smallest path first. */
  public List<TestRun<O>> runs() {
    return runs;
  }

  /** Whether it ran every combination, and the bound left none out. */
  public boolean exhaustive() {
    return exhaustive;
  }

  /** The steps that its runs reached. */
  public Coverage coverage() {
    Coverage coverage = new Coverage(runs.getFirst().played().outline());
    runs.forEach(run -> coverage.add(run.played()));
    return coverage;
  }

  /** Asserts that the claim holds for every run. */
  public Exploration<O> assertAlways(String claim, Predicate<TestRun<O>> holds) {
    return assertOfAll("Always " + claim, holds);
  }

  /** Asserts that this happens in no run. */
  public Exploration<O> assertNever(String claim, Predicate<TestRun<O>> happens) {
    return assertOfAll("Never " + claim, happens.negate());
  }

  /**
   * Asserts that this happens in some run, which shows that the choices put a claim to the test.
   */
  public Exploration<O> assertSometimes(String claim, Predicate<TestRun<O>> happens) {
    if (runs.stream().noneMatch(happens)) {
      throw runs.getFirst()
          .played()
          .failure(
              "\"Sometimes %s\" holds in none of %s. The first run:".formatted(claim, this), null);
    }
    return this;
  }

  private Exploration<O> assertOfAll(String claim, Predicate<TestRun<O>> holds) {
    Map<TestRun<O>, Optional<Throwable>> broken = new LinkedHashMap<>();
    for (TestRun<O> run : runs) {
      try {
        if (!holds.test(run)) {
          broken.put(run, Optional.empty());
        }
      } catch (AssertionError | RuntimeException e) {
        broken.put(run, Optional.of(e));
      }
    }
    if (broken.isEmpty()) {
      return this;
    }
    Map.Entry<TestRun<O>, Optional<Throwable>> smallest = broken.entrySet().iterator().next();
    RunOutcome<O> played = smallest.getKey().played();
    throw played.failure(
        String.format(
            Locale.ROOT,
            "\"%s\" is broken in %,d of %s. The smallest path:\n%s%s",
            claim,
            broken.size(),
            Wording.count(runs.size(), "run"),
            Explorer.path(played),
            smallest
                .getValue()
                .map(e -> "\nThe claim threw " + e.toString().lines().findFirst().orElse(""))
                .orElse("")),
        smallest.getValue().orElse(null));
  }

  /** How many runs there were, and how they ended. */
  @Override
  public String toString() {
    Map<RunStatus, Integer> ends = new EnumMap<>(RunStatus.class);
    runs.forEach(run -> ends.merge(run.result().status(), 1, Integer::sum));
    return Wording.count(runs.size(), "run")
        + (exhaustive ? "" : " with at most " + Wording.count(bound, "departure"))
        + ends.entrySet().stream()
            .map(end -> end.getValue() + " " + end.getKey())
            .collect(joining(", ", " (", ")"));
  }
}
