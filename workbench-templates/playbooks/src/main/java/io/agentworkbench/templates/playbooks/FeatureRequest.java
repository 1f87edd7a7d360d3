package io.agentworkbench.templates.playbooks;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * A feature to build. A stage is skipped only for a reason that the user gives here, which goes
 * into the notes; no agent's answer can skip one.
 *
 * @param skipVerification skips the check of each acceptance criterion; the tests run all the same
 * @param skipFailingTest skips the test that has to fail first; the implementer then writes the
 *     tests
 */
public record FeatureRequest(
    String goal,
    Optional<String> skipDesign,
    Optional<String> skipVerification,
    Optional<String> skipFailingTest) {
  public FeatureRequest {
    if (goal.isBlank()) {
      throw new IllegalArgumentException("Say what the feature is.");
    }
    // JSON's false and true arrive as text, and "false" must not skip anything.
    if (Stream.of(skipDesign, skipVerification, skipFailingTest)
        .flatMap(Optional::stream)
        .anyMatch(reason -> reason.matches("(?i)\\s*(true|false|yes|no|\\d)?\\s*"))) {
      throw new IllegalArgumentException(
          "To skip a stage, give your reason in words. To keep it, leave the field out.");
    }
  }

  /** A feature that goes through every stage. */
  public static FeatureRequest of(String goal) {
    return new FeatureRequest(goal, Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** A copy that skips the design, for this reason. */
  public FeatureRequest withoutDesign(String reason) {
    return new FeatureRequest(goal, Optional.of(reason), skipVerification, skipFailingTest);
  }

  /** A copy that skips the check of each acceptance criterion, for this reason. */
  public FeatureRequest withoutVerification(String reason) {
    return new FeatureRequest(goal, skipDesign, Optional.of(reason), skipFailingTest);
  }

  /** A copy that skips the test that has to fail first, for this reason. */
  public FeatureRequest withoutFailingTest(String reason) {
    return new FeatureRequest(goal, skipDesign, skipVerification, Optional.of(reason));
  }
}
