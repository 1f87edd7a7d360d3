package io.agentworkbench.spi;

import java.util.Map;

/** Carries thread-bound context, such as a trace or a principal, into every thread of a run. */
@FunctionalInterface
public interface ContextCarrier {
  /**
   * Called on the forking thread: captures its context, and returns a task that runs within it. An
   * exception stops the run.
   *
   * <p>A run that waits keeps the context in which it was started, and never takes that of whoever
   * answers. So the task may be run much later, or never.
   */
  Runnable wrap(Runnable task);

  /**
   * Returns a task that runs in the context which a run's labels describe. It is called, on a
   * thread of its own, when a run goes on whose starter's context this engine does not have: after
   * a restart or a failure. By default the run then has the context of the caller of {@code
   * resume}, and otherwise none. An exception leaves the run as it is. A cluster does not call it.
   */
  default Runnable restore(Map<String, String> labels, Runnable task) {
    return task;
  }
}
