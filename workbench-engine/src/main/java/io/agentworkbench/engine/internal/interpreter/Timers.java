package io.agentworkbench.engine.internal.interpreter;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The alarms of the sleeps of a run, for as long as it is driven. */
final class Timers {
  /** A cluster bounds its timers, so a longer sleep takes several. */
  private static final Duration LONGEST = Duration.ofDays(3650);

  private static final Duration SHORTEST = Duration.ofMillis(1);

  private record Alarm(Instant time, Runnable cancel) {}

  private final Scheduler scheduler;
  private final Effects effects;
  private final Map<String, Alarm> alarms = new ConcurrentHashMap<>();

  Timers(Scheduler scheduler, Effects effects) {
    this.scheduler = scheduler;
    this.effects = effects;
  }

  /** Has the run woken at that time. */
  void set(String step, Instant time) {
    Alarm set = alarms.get(step);
    if (set == null || !set.time.equals(time)) {
      cancel(step);
      alarms.compute(step, (same, none) -> alarm(step, time));
    }
  }

  void cancel(String step) {
    Alarm alarm = alarms.remove(step);
    if (alarm != null) {
      alarm.cancel.run();
    }
  }

  void cancelAll() {
    new TreeSet<>(alarms.keySet()).forEach(this::cancel);
  }

  private Alarm alarm(String step, Instant time) {
    Duration left = Duration.between(scheduler.now(), time);
    return new Alarm(
        time,
        scheduler.schedule(
            Comparators.min(Comparators.max(left, SHORTEST), LONGEST), () -> ring(step)));
  }

  /** It may be early, also because the clock has been set back. */
  private void ring(String step) {
    Alarm next =
        alarms.computeIfPresent(
            step, (same, set) -> set.time.isAfter(scheduler.now()) ? alarm(step, set.time) : null);
    if (next == null) {
      effects.wake();
    }
  }
}
