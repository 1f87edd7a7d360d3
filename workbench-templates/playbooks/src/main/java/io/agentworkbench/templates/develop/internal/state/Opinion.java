package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.Diff;

/**
 * A reviewer's or tester's answer.
 *
 * @param round the verification that it was part of, from 1
 * @param diff the change that it is about
 */
public record Opinion<T>(T answer, AgentCall call, int round, Diff diff) {
  /** Whether it is about the tree that this diff was taken of. */
  public boolean covers(Diff current) {
    return diff.tree().equals(current.tree());
  }
}
