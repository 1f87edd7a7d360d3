package io.agentworkbench.workspace;

import java.util.List;

/**
 * What a workflow says about its change, for a commit and a pull request. The engine adds the run's
 * goal and evidence. It masks secrets, and lets none of the text mention people or close issues.
 *
 * @param title empty for the first line of the goal
 * @param risks what is still open
 * @param parts the steps by which it was made, for a {@link Destination#STACK}
 */
public record ChangeDescription(
    String title, String summary, List<String> risks, List<Part> parts) {
  /** Says nothing. */
  public static final ChangeDescription NONE = of("", List.of());

  /**
   * One step of a change.
   *
   * @param digest the {@link Workspace#digest} on which the checks passed after it. The last part
   *     takes in all that has changed since.
   */
  public record Part(String title, String summary, String digest) {}

  public ChangeDescription {
    risks = List.copyOf(risks);
    parts = List.copyOf(parts);
  }

  /** One for a change in one piece, which is named after its goal. */
  public static ChangeDescription of(String summary, List<String> risks) {
    return new ChangeDescription("", summary, risks, List.of());
  }
}
