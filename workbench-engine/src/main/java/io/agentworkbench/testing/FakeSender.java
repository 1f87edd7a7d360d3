package io.agentworkbench.testing;

import io.agentworkbench.run.Wait;
import io.agentworkbench.testing.internal.ScriptedCalls;
import io.agentworkbench.testing.internal.Wording;
import java.util.Optional;

/**
 * Whoever sends the signal that a step of a {@link Scenario} waits for. Its time counts from when
 * the step begins to wait, and it sends nothing once the step has lost a race. One who is told to
 * {@link #hang} never sends.
 */
public final class FakeSender extends FakePart<FakeSender> {
  private final ScriptedCalls<Wait, Object> turns = new ScriptedCalls<>();

  FakeSender() {}

  /** Adds a signal with this value. */
  public FakeSender send(Object value) {
    turns.add("sends " + Wording.value(value), Optional.of(wait -> value));
    return this;
  }

  @Override
  ScriptedCalls<Wait, Object> turns() {
    return turns;
  }

  @Override
  FakeSender self() {
    return this;
  }
}
