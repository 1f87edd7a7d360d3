package io.agentworkbench.spi;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;

/**
 * Runs the actions of tasks and tools. Replace it to wrap each in a transaction, or to watch them
 * in tests.
 */
public interface ActionRunner {
  /** Runs one action to its end. An exception fails its step. */
  <I, O> O run(Action<I, O> action, I input, ActionContext context) throws Exception;
}
