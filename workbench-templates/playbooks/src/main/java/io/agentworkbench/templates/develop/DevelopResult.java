package io.agentworkbench.templates.develop;

import java.util.List;
import java.util.Optional;

/**
 * The output of a run that passed, or of a dry run. No other completes: see {@link Verdict#of}.
 *
 * @param type the task type, such as "Implement"
 * @param level "L0", "L1" or "L2"; empty for a task that changes no file
 * @param overview the path of {@code overview.md} in the workspace
 */
public record DevelopResult(
    Verdict verdict,
    String type,
    Optional<String> level,
    String summary,
    List<String> changedFiles,
    String overview) {
  public DevelopResult {
    changedFiles = List.copyOf(changedFiles);
  }
}
