package io.agentworkbench.testing.internal;

/** A fault of the test and not of the workflow, which therefore must not get to tolerate it. */
final class ScenarioError extends RuntimeException {
  private static final long serialVersionUID = 1;

  ScenarioError(String message) {
    super(message);
  }

  ScenarioError(String message, Throwable cause) {
    super(message, cause);
  }
}
