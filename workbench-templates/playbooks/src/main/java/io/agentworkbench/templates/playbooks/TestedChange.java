package io.agentworkbench.templates.playbooks;

import java.util.List;

/**
 * A feature or fix whose test the engine saw fail and then pass.
 *
 * @param review the reviewer's conclusion
 * @param tests the files of the test that failed first; none if the user has waived that
 * @param changedFiles from the real diff, without the notes
 */
public record TestedChange(
    String review, List<String> tests, List<String> changedFiles, int repairs) {
  public TestedChange {
    tests = List.copyOf(tests);
    changedFiles = List.copyOf(changedFiles);
  }
}
