package io.agentworkbench.templates.markdown;

import java.util.List;

/**
 * The output of a {@link MarkdownWorkflow}.
 *
 * @param missingSkills the skills that it names and that were not installed
 */
public record MarkdownReport(List<Step> steps, List<String> missingSkills) {
  public MarkdownReport {
    steps = List.copyOf(steps);
    missingSkills = List.copyOf(missingSkills);
  }

  /**
   * What the agent of one step reported.
   *
   * @param done false if the step did not apply; the summary then gives the reason
   * @param files the files that the agent says it changed
   * @param conversation what it asked the user, and the replies
   */
  public record Step(
      String id, boolean done, String summary, List<String> files, List<Exchange> conversation) {
    public Step {
      files = List.copyOf(files);
      conversation = List.copyOf(conversation);
    }
  }

  /** A question to the user, with the reply. */
  public record Exchange(String question, String reply) {}
}
