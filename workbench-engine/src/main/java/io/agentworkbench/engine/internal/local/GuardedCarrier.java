package io.agentworkbench.engine.internal.local;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.spi.ContextCarrier;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A host's carrier whose exception stops the run. The task begins all the same, since others wait
 * for its end, but it takes no step without its context.
 */
public record GuardedCarrier(ContextCarrier carrier) implements ContextCarrier {
  @Override
  public Runnable wrap(Runnable task) {
    AtomicBoolean began = new AtomicBoolean();
    Runnable carried;
    try {
      carried =
          carrier.wrap(
              () -> {
                began.set(true);
                task.run();
              });
    } catch (RuntimeException e) {
      return () -> runRefused(task, e);
    }
    return () -> {
      try {
        carried.run();
      } catch (RuntimeException e) {
        if (began.get()) {
          throw e;
        }
        runRefused(task, e);
      }
    };
  }

  private static void runRefused(Runnable task, RuntimeException cause) {
    VirtualScheduler.fail(
        new WorkbenchException(
            "the host's ContextCarrier threw " + cause + ". Mend it, and resume.", cause));
    task.run();
  }

  @Override
  public Runnable restore(Map<String, String> labels, Runnable task) {
    return carrier.restore(labels, task);
  }
}
