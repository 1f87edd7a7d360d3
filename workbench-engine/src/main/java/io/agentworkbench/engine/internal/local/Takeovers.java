package io.agentworkbench.engine.internal.local;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import io.agentworkbench.spi.SharedRunStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Takes up the runs of a shared store that are due: whose instance is gone, or that have news. */
final class Takeovers {
  static final Duration INTERVAL = Duration.ofMillis(250);

  private static final Logger LOG = LoggerFactory.getLogger(Takeovers.class);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final int AT_ONCE = 8;

  /** A run that could not go on is left alone for twice as long each time. */
  private record Pause(long since, Duration length) {}

  private final Engine engine;
  private final SharedRunStore store;
  private final Definitions definitions;
  private final Consumer<SharedRunStore.Due> goOn;
  private final Semaphore room = new Semaphore(AT_ONCE);
  private final Set<String> underWay = ConcurrentHashMap.newKeySet();
  private final Cache<String, Pause> pauses =
      CacheBuilder.newBuilder().expireAfterWrite(LONGEST_PAUSE.multipliedBy(2)).build();

  Takeovers(
      Engine engine,
      SharedRunStore store,
      Definitions definitions,
      Consumer<SharedRunStore.Due> goOn) {
    this.engine = engine;
    this.store = store;
    this.definitions = definitions;
    this.goOn = goOn;
  }

  /** Gives whether it has left some for the next look, since others shorten a long list too. */
  boolean look() {
    List<SharedRunStore.Due> due =
        new ArrayList<>(store.due(definitions.versions(), engine.clock().now()));
    // So that instances which look together share the runs, and do not fight over each.
    Collections.shuffle(due);
    long start = System.nanoTime();
    for (SharedRunStore.Due run : due) {
      if (System.nanoTime() - start > INTERVAL.toNanos()) {
        return true;
      }
      Pause pause = pauses.getIfPresent(run.runId());
      if ((pause == null || System.nanoTime() - pause.since > pause.length.toNanos())
          && underWay.add(run.runId())) {
        room.acquireUninterruptibly();
        Thread.ofVirtual().name("workbench-takeover").start(() -> takeUp(run));
      }
    }
    return false;
  }

  private void takeUp(SharedRunStore.Due run) {
    String id = run.runId();
    try {
      goOn.accept(run);
      pauses.invalidate(id);
    } catch (RuntimeException e) {
      Pause last = pauses.getIfPresent(id);
      Duration length = last == null ? INTERVAL : last.length.multipliedBy(2);
      pauses.put(id, new Pause(System.nanoTime(), Comparators.min(length, LONGEST_PAUSE)));
      // The first time, another instance has most likely been quicker.
      LOG.atLevel(last == null ? Level.DEBUG : Level.WARN)
          .log("Run {} is due, and cannot be taken up now. {}", id, e.getMessage());
    } finally {
      underWay.remove(id);
      room.release();
    }
  }

  /** Leaves a run alone for a while, as its store has just failed. */
  void postpone(String id) {
    pauses.put(id, new Pause(System.nanoTime(), LONGEST_PAUSE));
  }
}
