package io.agentworkbench.engine.internal.interpreter;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The port that forks, joins and waits. A wait throws {@link Stop#cancelled} once its fiber is. */
public interface Scheduler {
  Fiber fork(Runnable task);

  <T> Mailbox<T> mailbox();

  Slots slots(int count);

  /**
   * The slots that a call to this runtime needs, which all runs of the engine share, in the order
   * to take them.
   */
  List<Slots> agentSlots(String runtime);

  /** How many agents the engine runs at once. */
  int concurrency();

  Mutex mutex();

  Instant now();

  Pause pause(Duration duration);

  /**
   * Guards a change to which effects a run has, or to their order. A cluster replays its open runs
   * after an upgrade, and this is false while one retraces what an engine without the change did.
   */
  default boolean applies(String change) {
    return true;
  }

  /** Runs a brief task after a delay, unless what it returns is run first. */
  Runnable schedule(Duration delay, Runnable task);

  /** Throws if the current fiber has been cancelled. */
  void checkCancelled();

  /** A forked task. */
  interface Fiber {
    /** Ends its waits and its effects, present and future. */
    void cancel();

    /** Waits until it has ended, even if the caller is cancelled. */
    void join();
  }

  /** A wait for a time, which another fiber can end early. */
  interface Pause {
    void await();

    void end();
  }

  /** A queue with one reader. */
  interface Mailbox<T> {
    void put(T message);

    /** The next message, or null once {@code timeout}, if there is one, has passed. */
    @Nullable T take(@Nullable Duration timeout);
  }

  /** A fair semaphore. */
  interface Slots {
    void acquire();

    void release();

    /** Takes one of each, in the order given, or none. */
    static void acquireAll(List<Slots> needed) {
      for (int held = 0; held < needed.size(); held++) {
        try {
          needed.get(held).acquire();
        } catch (RuntimeException e) {
          releaseAll(needed.subList(0, held));
          throw e;
        }
      }
    }

    static void releaseAll(List<Slots> held) {
      held.forEach(Slots::release);
    }
  }

  /** Mutual exclusion, which cancellation does not break into. */
  interface Mutex {
    <T> T exclusively(Supplier<T> work);
  }
}
