package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.templates.develop.answers.Concern;
import java.util.Collections;
import java.util.List;

/**
 * How much process a task gets.
 *
 * @param history how the level came about, a sentence for each change
 * @param concerns what any agent has said to be at stake
 */
public record Stakes(Level level, List<String> history, List<Concern> concerns) {
  public static final Stakes UNKNOWN = new Stakes(Level.L2, List.of(), List.of());

  public Stakes and(List<Concern> more) {
    return new Stakes(level, history, Lists.union(concerns, more));
  }

  public Stakes levelled(Level next, String reason) {
    return new Stakes(next, Lists.plus(history, next + " (" + reason + ")"), concerns);
  }

  public boolean include(Concern... any) {
    return !Collections.disjoint(concerns, List.of(any));
  }
}
