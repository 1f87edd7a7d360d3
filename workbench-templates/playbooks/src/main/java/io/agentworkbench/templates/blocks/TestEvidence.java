package io.agentworkbench.templates.blocks;

import static java.util.function.Predicate.not;

import io.agentworkbench.templates.blocks.internal.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the tests say about a change, beyond the exit codes.
 *
 * @param counted whether any runner reported its tests by name
 * @param passed how many tests passed
 * @param added the tests that did not run at the start
 * @param showing the tests, or whole checks, that pass now and not without the change; empty if
 *     that was not tried
 * @param stillRed the tests, or whole checks, that were red at the start and that the user lets
 *     stay so
 * @param doubts what only a person can accept, such as a test that no longer runs
 * @param acceptedBy who accepted those
 */
public record TestEvidence(
    boolean counted,
    int passed,
    List<String> added,
    Optional<List<String>> showing,
    List<String> stillRed,
    List<Doubt> doubts,
    Optional<String> acceptedBy) {
  /** For a change whose checks were not looked into. */
  public static final TestEvidence NONE =
      new TestEvidence(
          false, 0, List.of(), Optional.empty(), List.of(), List.of(), Optional.empty());

  public TestEvidence {
    added = List.copyOf(added);
    stillRed = List.copyOf(stillRed);
    doubts = List.copyOf(doubts);
  }

  /** A reason why a green check may say less than it did. It is often legitimate. */
  public record Doubt(Kind kind, String command, String text) {
    /** What happened. */
    public enum Kind {
      /** A test that ran at the start is missing or skipped. */
      LOST_TEST,
      /** The original tests, scripts or settings fail on the new code. */
      CHANGED_EXPECTATION,
      /** The check was red on this very tree before. */
      FLAKY,
      /** No test could be shown to fail without a bug's fix. */
      UNPROVEN_FIX
    }
  }

  /** One line, such as "214 tests passed, 3 new, of which 3 fail without the change; none lost". */
  public String summary() {
    List<String> parts = new ArrayList<>();
    if (counted) {
      long failing =
          showing
              .map(names -> added.stream().filter(Set.copyOf(names)::contains).count())
              .orElse(0L);
      parts.add(
          passed
              + (passed == 1 ? " test" : " tests")
              + " passed, "
              + (added.isEmpty() ? "none" : added.size())
              + " new"
              + (added.isEmpty() || showing.isEmpty()
                  ? ""
                  : ", of which "
                      + failing
                      + (failing == 1 ? " fails" : " fail")
                      + " without the change"));
      if (showing.filter(not(List::isEmpty)).isEmpty() && (added.isEmpty() || showing.isEmpty())) {
        parts.add("no test is known to show the change");
      } else if (failing == 0 && doubts.isEmpty() && !showing.orElseThrow().isEmpty()) {
        parts.add("red without the change: " + Listing.of(showing.orElseThrow()));
      }
      if (doubts.stream().noneMatch(doubt -> doubt.kind() == Doubt.Kind.LOST_TEST)) {
        parts.add("none lost");
      }
    } else {
      parts.add("exit code only");
    }
    if (!stillRed.isEmpty()) {
      parts.add("red before, and still: " + Listing.of(stillRed));
    }
    if (!doubts.isEmpty()) {
      parts.add(
          acceptedBy.map(by -> "accepted by " + by).orElse("for a person to judge")
              + ": "
              + Listing.of(doubts.stream().map(Doubt::text).toList()));
    }
    return String.join("; ", parts);
  }

  /** Whether nothing waits for a person. */
  public boolean settled() {
    return doubts.isEmpty() || acceptedBy.isPresent();
  }

  TestEvidence adding(List<Doubt> more) {
    return new TestEvidence(
        counted,
        passed,
        added,
        showing,
        stillRed,
        Stream.concat(doubts.stream(), more.stream()).distinct().toList(),
        acceptedBy);
  }

  TestEvidence accepted(String by) {
    return new TestEvidence(counted, passed, added, showing, stillRed, doubts, Optional.of(by));
  }
}
