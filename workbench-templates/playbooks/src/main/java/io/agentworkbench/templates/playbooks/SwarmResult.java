package io.agentworkbench.templates.playbooks;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The output of a run of {@link Swarm} that passed. No other completes.
 *
 * @param changedFiles by the name of the worker that owned them; one name if the goal was not split
 * @param conflicts each with its decision, and the requirement or person that made it
 * @param openIssues the review's advice, which nobody had to act on
 */
public record SwarmResult(
    String summary,
    Map<String, List<String>> changedFiles,
    List<String> conflicts,
    List<String> openIssues) {
  public SwarmResult {
    changedFiles = Collections.unmodifiableMap(new LinkedHashMap<>(changedFiles));
    conflicts = List.copyOf(conflicts);
    openIssues = List.copyOf(openIssues);
  }
}
