package io.agentworkbench.templates.playbooks;

import io.agentworkbench.Judgement;
import java.util.List;

/**
 * Where a session stands.
 *
 * @param checks what the engine saw when it ran them
 * @param done the tasks and bugs whose boxes were ticked
 * @param remaining every box that is still open, and other work that is left
 */
public record Handover(
    String summary,
    Judgement checks,
    List<String> done,
    List<String> remaining,
    List<String> risks,
    String nextStage,
    boolean committed) {
  public Handover {
    done = List.copyOf(done);
    remaining = List.copyOf(remaining);
    risks = List.copyOf(risks);
  }
}
