package io.agentworkbench.engine.internal.local;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.spi.RunClock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes up resting runs when their time has come, or another process has sent them something.
 *
 * <p>The store has a wake time for each run that waits for times or signals, so no journal is read
 * to find them. While a process drives such a run its time has passed, so that it is taken up if
 * that process dies.
 */
final class Wakes {
  private static final Logger LOG = LoggerFactory.getLogger(Wakes.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Instant ALL = Instant.parse("9999-12-31T23:59:59Z");

  private final Engine engine;
  private final Consumer<String> goOn;
  private final Map<String, RunClock.Alarm> alarms = new ConcurrentHashMap<>();

  /**
   * The due runs that did not go on, as of another workflow. They are looked at again in a while.
   */
  private final Cache<String, Instant> tried =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  private final AtomicBoolean watching = new AtomicBoolean();
  private volatile RunClock.Alarm nextLook = () -> {};
  private volatile boolean closed;

  Wakes(Engine engine, Consumer<String> goOn) {
    this.engine = engine;
    this.goOn = goOn;
  }

  /** Sets an alarm for each run in the store that has a time. */
  void start() {
    if (engine.registered().isEmpty() || !engine.wakesStoredRuns()) {
      return;
    }
    Map<String, Instant> stored = times(ALL);
    stored.forEach(this::set);
    if (!stored.isEmpty() || engine.registered().stream().anyMatch(SignalRules::waits)) {
      watch();
    }
  }

  void set(String id, Instant time) {
    Duration left = Comparators.max(Duration.between(engine.clock().now(), time), Duration.ZERO);
    alarms.compute(
        id,
        (same, earlier) -> {
          if (earlier != null) {
            earlier.cancel();
          }
          return closed ? null : engine.clock().schedule(left, () -> goOn.accept(id));
        });
  }

  void forget(String id) {
    tried.invalidate(id);
    Optional.ofNullable(alarms.remove(id)).ifPresent(RunClock.Alarm::cancel);
  }

  /** Removes the note of a run that has ended, which a sender may have made just as it did. */
  void ended(String id) {
    if (tried.getIfPresent(id) != null && !engine.store().held(id)) {
      note(engine, id, Optional.empty());
    }
  }

  /** Leaves a run alone for a while, as its store has just failed. */
  void postpone(String id) {
    tried.put(id, ALL);
  }

  /** From now on, looks at the store for what other processes have done. */
  void watch() {
    if (engine.wakesStoredRuns() && watching.compareAndSet(false, true)) {
      lookLater();
    }
  }

  /** In real time, since other processes do not go by a test's clock. */
  private void lookLater() {
    nextLook =
        SystemClock.INSTANCE.schedule(
            INTERVAL, () -> Thread.ofVirtual().name("workbench-wakes").start(this::look));
    if (closed) {
      nextLook.cancel();
    }
  }

  private void look() {
    try {
      if (!closed) {
        times(engine.clock().now()).forEach(this::takeUp);
      }
    } finally {
      lookLater();
    }
  }

  private void takeUp(String id, Instant time) {
    try {
      Instant earlier = tried.getIfPresent(id);
      if (!time.equals(earlier) && !ALL.equals(earlier) && !engine.store().held(id)) {
        tried.put(id, time);
        goOn.accept(id);
      }
    } catch (RuntimeException e) {
      LOG.warn("Run {} is due, and cannot be taken up now. {}", id, e.toString());
    }
  }

  private Map<String, Instant> times(Instant latest) {
    try {
      return engine.store().wakeTimes(latest);
    } catch (RuntimeException e) {
      LOG.warn("The run store cannot say which runs are due. {}", e.toString());
      return Map.of();
    }
  }

  void close() {
    closed = true;
    nextLook.cancel();
    List.copyOf(alarms.keySet()).forEach(this::forget);
  }

  static void noteDue(Engine engine, String id) {
    note(engine, id, Optional.of(engine.clock().now().truncatedTo(ChronoUnit.MILLIS)));
  }

  /** Notes the time of a run that this process is about to let go of. */
  static void noteRest(Engine engine, Ledger run) {
    String id = run.runId();
    if (run.ended()) {
      note(engine, id, Optional.empty());
      return;
    }
    note(engine, id, run.nextTime());
    // That may have replaced the note of someone who has just posted.
    Map<String, String> posts = engine.store().posts(id);
    if (!SignalPosts.among(posts).isEmpty()
        || run.questions().open().stream().anyMatch(open -> Posts.replyTo(open, posts).isPresent())
        || run.canGoOn(engine.clock().now())) {
      noteDue(engine, id);
    }
  }

  private static void note(Engine engine, String id, Optional<Instant> time) {
    engine
        .store()
        .setWakeTime(
            id,
            time.map(exact -> Comparators.min(Comparators.max(exact, Instant.EPOCH), ALL))
                .map(exact -> exact.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS)));
  }
}
