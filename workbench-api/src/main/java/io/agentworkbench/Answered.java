package io.agentworkbench;

import io.agentworkbench.agent.AgentCall;
import java.util.List;

/**
 * An agent's accepted answer, with who gave it.
 *
 * @param call the call that gave the answer
 * @param attempts the step's calls in order, without its critics': all that answered, and those
 *     that failed if their family is known. Any of them may have left changes, so give these to
 *     {@link AgentStep#familyOtherThan}.
 */
public record Answered<T>(T value, AgentCall call, List<AgentCall> attempts) {
  public Answered {
    attempts = List.copyOf(attempts);
  }
}
