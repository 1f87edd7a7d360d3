package io.agentworkbench.templates.playbooks;

import java.util.List;

/**
 * What {@link Everyday.Builder#planAndResearch} came to. The notes have it in full.
 *
 * @param questions what only the user can settle
 * @param unverified findings whose file or line does not exist
 */
public record StagedPlan(
    String problem,
    List<String> stages,
    String nextAction,
    List<String> questions,
    List<String> unverified) {
  public StagedPlan {
    stages = List.copyOf(stages);
    questions = List.copyOf(questions);
    unverified = List.copyOf(unverified);
  }
}
