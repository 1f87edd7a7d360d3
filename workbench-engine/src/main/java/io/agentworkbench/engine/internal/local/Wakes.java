package io.agentworkbench.engine.internal.local;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.SharedRunStore;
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
 * that process dies. A shared store does that for every run, and {@link Takeovers} looks at it.
 */
final class Wakes {
  private static final Logger LOG = LoggerFactory.getLogger(Wakes.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Instant ALL = Instant.parse("9999-12-31T23:59:59Z");

  private final Engine engine;
  private final Consumer<String> goOn;
  private final Optional<Takeovers> takeovers;
  private final Map<String, RunClock.Alarm> alarms = new ConcurrentHashMap<>();

  /**
   * The due runs that did not go on, as of another workflow. They are looked at again in a while.
   */
  private final Cache<String, Instant> tried =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  private final AtomicBoolean watching = new AtomicBoolean();
  private volatile RunClock.Alarm nextLook = () -> {};
  private volatile boolean closed;

  Wakes(Engine engine, Consumer<String> goOn, Optional<Takeovers> takeovers) {
    this.takeovers = takeovers;
    this.engine = engine;
    this.goOn = goOn;
  }

  /** Sets an alarm for each run in the store that has a time. */
  void start() {
    if (engine.registered().isEmpty() || !engine.wakesStoredRuns()) {
      return;
    }
    if (takeovers.isPresent()) {
      watch();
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
    if (takeovers.isEmpty() && tried.getIfPresent(id) != null && !engine.store().held(id)) {
      note(engine, id, Optional.empty());
    }
  }

  /** Leaves a run alone for a while, as its store has just failed. */
  void postpone(String id) {
    tried.put(id, ALL);
    takeovers.ifPresent(shared -> shared.postpone(id));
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
            takeovers.isPresent() ? Takeovers.INTERVAL : INTERVAL,
            () -> Thread.ofVirtual().name("workbench-wakes").start(this::look));
    if (closed) {
      nextLook.cancel();
    }
  }

  private void look() {
    try {
      boolean more = true;
      while (more && !closed) {
        if (takeovers.isEmpty()) {
          times(engine.clock().now()).forEach(this::takeUp);
        }
        more = takeovers.isPresent() && takeovers.get().look();
      }
    } catch (RuntimeException e) {
      LOG.warn("The run store cannot say which runs are due. {}", e.toString());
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

  /** In a shared store the post has done that itself. */
  static void notePosted(Engine engine, String id) {
    if (!engine.shares()) {
      noteDue(engine, id);
    }
  }

  /** For a run that was found due, and has nothing to do. */
  static void noteRest(SharedRunStore.Due run, Optional<Instant> time) {
    run.rest(storable(time));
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
    if (posts.containsKey(Posts.CANCEL)
        || !SignalPosts.among(posts).isEmpty()
        || run.questions().open().stream().anyMatch(open -> Posts.replyTo(open, posts).isPresent())
        || run.canGoOn(engine.clock().now())) {
      noteDue(engine, id);
    }
  }

  private static void note(Engine engine, String id, Optional<Instant> time) {
    engine.store().setWakeTime(id, storable(time));
  }

  private static Optional<Instant> storable(Optional<Instant> time) {
    return time.map(exact -> Comparators.min(Comparators.max(exact, Instant.EPOCH), ALL))
        .map(exact -> exact.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS));
  }
}
