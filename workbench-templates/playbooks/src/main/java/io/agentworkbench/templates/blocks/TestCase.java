package io.agentworkbench.templates.blocks;

/**
 * One test, as its runner reported it.
 *
 * @param name the same in every run: with its class, module or suite, and without a time or folder
 */
public record TestCase(String name, Status status) {
  /**
   * What came of it. An error counts as a failure, and a test that is expected to fail as skipped.
   */
  public enum Status {
    PASSED,
    FAILED,
    SKIPPED
  }
}
