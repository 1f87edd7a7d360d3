package io.agentworkbench.testing.internal;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.testing.FakeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Simulated time. Scripted calls wait here and are let go one at a time, each when the run has gone
 * as far as it can without it. So they overlap wherever they may, and end in the same order in
 * every run. When none is due, the clock jumps to the next alarm.
 */
final class SimulatedTime implements RunClock {
  /** How long a run must stay still, with nothing to wait for, before it is called stuck. */
  private static final Duration DOUBT = Duration.ofMillis(100);

  private static final Duration TICK = Duration.ofMillis(5);

  private record Cue(long beat, String step, long number, Runnable go) {}

  final IdleDetector stillness = new IdleDetector();
  private final FakeClock clock = new FakeClock();
  private final AtomicInteger alarms = new AtomicInteger();
  private final AtomicLong cues = new AtomicLong();
  private final AtomicLong beat = new AtomicLong();
  private final Set<String> hanging = new ConcurrentSkipListSet<>();
  private final NavigableSet<Cue> due =
      new ConcurrentSkipListSet<>(
          Comparator.comparingLong(Cue::beat)
              .thenComparing(Cue::step)
              .thenComparingLong(Cue::number));

  @Override
  public Instant now() {
    return clock.now();
  }

  @Override
  public Alarm schedule(Duration delay, Runnable task) {
    stillness.moved();
    alarms.incrementAndGet();
    AtomicBoolean set = new AtomicBoolean(true);
    Runnable unset = () -> alarms.addAndGet(set.getAndSet(false) ? -1 : 0);
    Alarm alarm =
        clock.schedule(
            delay,
            () -> {
              unset.run();
              task.run();
            });
    return () -> {
      unset.run();
      alarm.cancel();
    };
  }

  long beat() {
    return beat.get();
  }

  /** Holds a call for this long, and then until it is its turn. */
  void pass(String step, Duration time) throws InterruptedException {
    CountDownLatch go = new CountDownLatch(1);
    Alarm turn = after(step, time, go::countDown);
    try {
      stillness.await(go);
    } finally {
      turn.cancel();
    }
  }

  /**
   * Does something after this long, when it is its turn, on the thread that drives the timeline.
   */
  Alarm after(String step, Duration time, Runnable action) {
    Cue cue = new Cue(beat.get(), step, cues.incrementAndGet(), action);
    if (!time.isPositive()) {
      due.add(cue);
      return () -> due.remove(cue);
    }
    Alarm alarm = schedule(time, () -> due.add(cue));
    return () -> {
      alarm.cancel();
      due.remove(cue);
    };
  }

  /**
   * Moves on while no engine drives the run: to the next scripted signal, or to {@code wake} if
   * that is no later.
   *
   * @return false if there is neither
   */
  boolean moveOn(Optional<Instant> wake) throws InterruptedException {
    Optional<Alarm> alarm = wake.map(time -> schedule(Duration.between(now(), time), () -> {}));
    try {
      while (wake.filter(time -> !time.isAfter(now())).isEmpty()) {
        Cue next = due.pollFirst();
        if (next == null && alarms.get() == 0) {
          return false;
        }
        beat.incrementAndGet();
        if (next != null) {
          next.go.run();
          break;
        }
        clock.advanceToNextAlarm();
      }
      return true;
    } finally {
      alarm.ifPresent(Alarm::cancel);
    }
  }

  /** Holds a call until the engine ends it. */
  InterruptedException hang(String step) {
    hanging.add(step);
    try {
      stillness.await(new CountDownLatch(1));
      throw new IllegalStateException("Nothing opens this latch.");
    } catch (InterruptedException e) {
      return e;
    } finally {
      hanging.remove(step);
    }
  }

  /** Moves the run on until all its threads have ended. */
  void drive() throws InterruptedException {
    long doubted = -1;
    for (IdleDetector.State state = stillness.settle();
        state != IdleDetector.State.ENDED;
        state = stillness.settle()) {
      Cue next = due.pollFirst();
      // An answer may be what an action waits for, but a jump in time would make it seem slow.
      if (next == null && state == IdleDetector.State.HELD_UP) {
        continue;
      }
      if (next != null) {
        beat.incrementAndGet();
        next.go.run();
      } else if (alarms.get() > 0) {
        beat.incrementAndGet();
        // The engine may cancel the last alarm meanwhile, so this one keeps the wait from lasting.
        Alarm horizon = clock.schedule(Duration.ofDays(365_000), () -> {});
        clock.advanceToNextAlarm();
        horizon.cancel();
      } else if (state == IdleDetector.State.POLLING && hanging.isEmpty()) {
        // A script's own timer sets no alarm, so it gets its time as that really passes.
        Thread.sleep(TICK);
        clock.advance(TICK);
      } else if (doubted != stillness.moves()) {
        doubted = stillness.moves();
        Thread.sleep(DOUBT);
      } else {
        throw new ScenarioError(
            "The run would never end: "
                + (hanging.isEmpty()
                    ? "all its branches wait, and no time or answer would move them."
                    : Texts.list(List.copyOf(hanging))
                        + " never answers, and has no timeout. Give the step one, or the run one in its Limits."));
      }
    }
  }
}
