package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.ActionContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the tools of a run's agents keep open between calls. One agent's calls never overlap. */
public final class SharedByTools {
  private static final Logger LOG = LoggerFactory.getLogger(SharedByTools.class);

  private record Name(String step, Class<?> type) {}

  private record Held(Delivery owner, AutoCloseable resource) {}

  private final Map<Name, Held> open = new ConcurrentHashMap<>();

  <T extends AutoCloseable> T get(Delivery tool, Class<T> type, ActionContext.Opener<T> opener)
      throws Exception {
    Name name = new Name(tool.step(), type);
    Held held = open.get(name);
    if (held == null) {
      Delivery owner = tool.lasting(type.getSimpleName());
      try {
        held = new Held(owner, opener.open(owner));
        open.put(name, held);
      } finally {
        if (held == null) {
          owner.release();
        }
      }
    }
    return type.cast(held.resource);
  }

  /** Ends the processes that this step's tools have left, and closes what they opened. */
  public void close(String step) {
    for (Name name : List.copyOf(open.keySet())) {
      Held held = name.step.equals(step) ? open.remove(name) : null;
      if (held != null) {
        close(held);
      }
    }
  }

  private static void close(Held held) {
    held.owner.release();
    // A cancelled step must tidy up as well.
    boolean interrupted = Thread.interrupted();
    try {
      held.resource.close();
    } catch (Exception e) {
      LOG.warn("Could not close what the tools of {} shared", held.owner.step(), e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
