package io.agentworkbench.templates.playbooks;

/**
 * What a run of {@link Build} did about one open task.
 *
 * @param detail what was done, or why it was not and where its changes are kept
 */
public record TaskResult(String id, String title, Status status, String detail) {
  /** Only a task that is {@code DONE} has its box ticked. */
  public enum Status {
    /** It was reviewed, and the checks passed with it. */
    DONE,
    /** It was tried. Its changes are no longer in the workspace. */
    FAILED,
    /** It waits for a task that is not done, or for checks that failed from the start. */
    NOT_STARTED,
    /** The list marks it {@code [!]}. */
    BLOCKED
  }
}
