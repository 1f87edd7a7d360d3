package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.develop.answers.DirectChange;
import io.agentworkbench.templates.develop.answers.Handoff;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** What was written, and by whom. */
@Value.Immutable
public interface Work extends WithWork {
  Optional<DirectChange> direct();

  /** The calls that did the direct work, unless they wrote nothing. */
  List<AgentCall> directAuthors();

  Optional<Handoff> handoff();

  /** The calls that implemented or fixed the L2 change, in order. */
  List<AgentCall> writers();

  /** The revision of the contract for which it is finished. */
  @Value.Default
  default int revision() {
    return 0;
  }

  /** The fix rounds since the developer last asked for changes. */
  @Value.Default
  default int fixRounds() {
    return 0;
  }

  @Value.Default
  default int allFixRounds() {
    return 0;
  }

  /** Whether the change has turned out too large for a short walkthrough. */
  @Value.Default
  default boolean fullWalkthrough() {
    return false;
  }

  /** What the latest handoff cites, and the repository does not have. */
  List<String> unfounded();

  /** How many handoffs in a row have cited such things. */
  @Value.Default
  default int unfoundedHandoffs() {
    return 0;
  }

  default List<AgentCall> authors() {
    return Lists.union(directAuthors(), writers());
  }

  default boolean stuck() {
    return handoff().filter(last -> last.status() == Handoff.Status.STUCK).isPresent();
  }

  /** The latest writer's call, if it had this duty. */
  default Optional<AgentCall> lastBy(Duty duty) {
    return writers().reversed().stream()
        .findFirst()
        .filter(call -> call.role().equals(Optional.of(duty.id())));
  }
}
