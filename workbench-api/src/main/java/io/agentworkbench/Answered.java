package io.agentworkbench;

import io.agentworkbench.agent.AgentCall;
import java.util.List;

/**
 * An agent's accepted answer, with who gave it.
 *
 * @param call the call that gave the answer
 * @param attempts every call made for the step, in order, without its critics'. One that was
 *     rejected or cut short may have left changes too, so give these to {@link
 *     AgentStep#familyOtherThan}.
 */
public record Answered<T>(T value, AgentCall call, List<AgentCall> attempts) {
  public Answered {
    attempts = List.copyOf(attempts);
  }
}
