package io.agentworkbench.templates.develop.internal.state;

import java.util.List;

/**
 * One pass of the browser over a visual task's screens.
 *
 * @param problem why nothing could be compared; else empty
 */
public record Capture(String name, List<Comparison> screens, String problem) {
  /**
   * A screenshot against its reference.
   *
   * @param difference the share of pixels that differ
   * @param regions where they differ, the worst first
   */
  public record Comparison(
      String screen,
      String reference,
      String screenshot,
      String viewport,
      double difference,
      List<Region> regions) {}

  /** A rectangle of the image, with the share of its pixels that differ. */
  public record Region(int x, int y, int width, int height, double difference) {}

  public boolean verified() {
    return problem.isEmpty();
  }

  /** The share of pixels that differ, on average over the screens. */
  public double difference() {
    return screens.stream().mapToDouble(Comparison::difference).average().orElse(0);
  }

  public boolean mismatches(double tolerance) {
    return screens.stream().anyMatch(screen -> screen.difference() > tolerance);
  }
}
