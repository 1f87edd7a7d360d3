package io.agentworkbench.spi;

import io.agentworkbench.run.RunEvent;

/**
 * Observes runs. Each listener gets a run's events in order, on a thread of its own, so a slow or
 * throwing one cannot harm the run. A run that stops gives its listeners two seconds to catch up.
 */
@FunctionalInterface
public interface RunListener {
  /** Takes a run's next event. Ignore kinds that you do not know. */
  void onEvent(RunEvent event);
}
