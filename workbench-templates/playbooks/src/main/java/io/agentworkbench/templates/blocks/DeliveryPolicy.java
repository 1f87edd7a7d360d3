package io.agentworkbench.templates.blocks;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.workspace.ChangeDescription;

/**
 * What a workflow decides for itself when its accepted change does not fit the user's tree any
 * more. {@link Deliver#run} does the rest.
 *
 * @param <S> what the workflow knows about the work
 */
public interface DeliveryPolicy<S> {
  /** What a commit or a pull request is to say, besides the run's goal and evidence. */
  default Ref<ChangeDescription> describe(Ref<S> state) {
    return Ref.of(ChangeDescription.NONE);
  }

  /** The change that is being delivered. */
  Change change(Ref<S> state);

  /**
   * Gives the agent that mends a merge its role, its prompt and its data. It also gets "conflicts"
   * and "failed checks", for which {@link Deliver#prompt} has the instructions.
   */
  void brief(AgentStep<String> agent, Ref<S> state);

  /**
   * Verifies the mended change as it was verified at first, and blocks the run unless it passes.
   */
  Ref<S> verify(Flow flow, Ref<S> state, Ref<AgentCall> author);
}
