package io.agentworkbench.testing.internal;

import com.google.common.base.Stopwatch;
import io.agentworkbench.engine.internal.local.StarterContexts;
import io.agentworkbench.engine.internal.local.VirtualScheduler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Tells when nothing more happens in a run unless time passes or a scripted call answers.
 *
 * <p>Being parked is not enough, since a thread that waits for git or for a user's action is parked
 * too. Only the scheduler's waits and the timeline's count.
 */
final class IdleDetector implements StarterContexts.Watcher {
  /** What the run's threads have come to. */
  enum State {
    ENDED,
    STILL,
    /** Still, but a script looks up from time to time. */
    POLLING,
    /** Nothing has moved for a while, but an action or a real program has yet to end. */
    HELD_UP
  }

  private static final String LISTENER = "workbench-listener";
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final long SHORTEST_NAP = 20_000;
  private static final long LONGEST_NAP = 5_000_000;

  /** The run's threads, each with whether it is in one of the scheduler's waits. */
  private final Map<Thread, BooleanSupplier> threads = new ConcurrentHashMap<>();

  private final Set<Thread> heldByTimeline = ConcurrentHashMap.newKeySet();
  private final AtomicInteger forked = new AtomicInteger();
  private final AtomicLong moves = new AtomicLong();

  @Override
  public Runnable wrap(Runnable task) {
    forked.incrementAndGet();
    moved();
    return () -> {
      threads.put(Thread.currentThread(), VirtualScheduler.waiting());
      try {
        task.run();
      } finally {
        moved();
        threads.remove(Thread.currentThread());
        forked.decrementAndGet();
      }
    };
  }

  /** Notes a sign of life. A thread that is woken gives one before it wakes another. */
  void moved() {
    moves.incrementAndGet();
  }

  /** Waits for the timeline to open the latch. */
  void await(CountDownLatch latch) throws InterruptedException {
    moved();
    heldByTimeline.add(Thread.currentThread());
    try {
      latch.await();
    } finally {
      heldByTimeline.remove(Thread.currentThread());
    }
  }

  long moves() {
    return moves.get();
  }

  State settle() throws InterruptedException {
    long seen = moves.get();
    Stopwatch quiet = Stopwatch.createStarted();
    for (long nap = SHORTEST_NAP; ; nap = Math.min(nap + nap / 2, LONGEST_NAP)) {
      // One look can miss a thread that is woken just behind it, so the next must find the same.
      long before = moves.get();
      boolean still =
          all(IdleDetector::parked)
              && all(this::waits)
              && all(IdleDetector::parked)
              && moves.get() == before;
      // After the looks, since they also hold for a run whose last thread has just ended.
      if (forked.get() == 0) {
        return State.ENDED;
      }
      if (still) {
        return all(thread -> thread.getState() == Thread.State.WAITING)
            ? State.STILL
            : State.POLLING;
      }
      if (before != seen) {
        seen = before;
        quiet.reset().start();
      } else if (quiet.elapsed().compareTo(PATIENCE) > 0 && all(IdleDetector::parked)) {
        return State.HELD_UP;
      }
      LockSupport.parkNanos(nap);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  private boolean all(Predicate<Thread> test) {
    List<Thread> running = List.copyOf(threads.keySet());
    return running.size() == forked.get()
        && running.stream()
            .allMatch(thread -> thread.getName().equals(LISTENER) || test.test(thread));
  }

  private static boolean parked(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  private boolean waits(Thread thread) {
    return heldByTimeline.contains(thread)
        || threads.getOrDefault(thread, () -> false).getAsBoolean();
  }
}
