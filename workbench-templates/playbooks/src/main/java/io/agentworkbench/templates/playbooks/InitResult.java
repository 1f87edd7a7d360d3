package io.agentworkbench.templates.playbooks;

import java.util.List;

/**
 * What a run of {@link Init} did.
 *
 * @param created the new rule files
 * @param kept the rule files that were there, and are as they were
 * @param skipped rules that were not written, each with the reason
 */
public record InitResult(List<String> created, List<String> kept, List<String> skipped) {
  public InitResult {
    created = List.copyOf(created);
    kept = List.copyOf(kept);
    skipped = List.copyOf(skipped);
  }
}
