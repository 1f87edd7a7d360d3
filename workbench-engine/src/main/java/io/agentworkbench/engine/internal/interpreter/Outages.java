package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.agent.Route;
import io.agentworkbench.run.Failure;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the calls of one pass tell each other about their services. */
final class Outages {
  /** A service's wish to be left alone. */
  record Hold(Instant until, Failure fault) {}

  private final Map<Route, Hold> holds = new ConcurrentHashMap<>();
  private final Map<Route, Instant> progress = new ConcurrentHashMap<>();

  void hold(Route route, Hold hold) {
    holds.merge(route, hold, (one, other) -> one.until.isAfter(other.until) ? one : other);
  }

  /** The latest hold on a route, which may have passed. */
  @Nullable Hold hold(Route route) {
    return holds.isEmpty() ? null : holds.get(route);
  }

  /** Starts to note when a route gets work done. */
  void watch(Route route) {
    progress.putIfAbsent(route, Instant.MIN);
  }

  void progressed(Route route, Scheduler scheduler) {
    if (!progress.isEmpty()) {
      progress.computeIfPresent(route, (same, earlier) -> scheduler.now());
    }
  }

  Instant lastProgress(Route route) {
    return progress.getOrDefault(route, Instant.MIN);
  }
}
