package io.agentworkbench.engine.internal.local;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.interpreter.Stop;
import io.agentworkbench.spi.ContextCarrier;
import io.agentworkbench.spi.RunClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs each fiber on a virtual thread. Cancellation is a flag, and interrupts a fiber only inside a
 * wait or an effect, so that recording a paid result is never cut short.
 */
public final class VirtualScheduler implements Scheduler {
  private static final ThreadFactory THREADS = Thread.ofVirtual().name("workbench").factory();
  private static final ThreadLocal<VirtualFiber> CURRENT = new ThreadLocal<>();

  private final RunClock clock;
  private final List<ContextCarrier> carriers;
  private final int concurrency;
  private final List<Slots> engineSlots;
  private final Map<String, List<Slots>> runtimeSlots = new HashMap<>();

  public VirtualScheduler(
      RunClock clock,
      List<ContextCarrier> carriers,
      int concurrency,
      Map<String, Integer> perRuntime) {
    this.clock = clock;
    this.carriers = carriers;
    this.concurrency = concurrency;
    engineSlots = List.of(slots(concurrency));
    perRuntime.forEach(
        (runtime, count) ->
            runtimeSlots.put(runtime, List.of(slots(count), engineSlots.getFirst())));
  }

  @Override
  public Fiber fork(Runnable task) {
    VirtualFiber fiber = new VirtualFiber(carry(task), THREADS);
    fiber.thread.start();
    return fiber;
  }

  /** Runs a task to its end, on a fiber that has nothing of this thread's context. */
  void runApart(Runnable task) {
    VirtualFiber fiber =
        new VirtualFiber(task, Thread.ofVirtual().inheritInheritableThreadLocals(false).factory());
    fiber.thread.start();
    fiber.join();
  }

  List<ContextCarrier> carriers() {
    return carriers;
  }

  /** The task, within the host's context as it is on this thread. */
  Runnable carry(Runnable task) {
    Runnable carried = task;
    for (ContextCarrier carrier : carriers) {
      carried = carrier.wrap(carried);
    }
    return carried;
  }

  @Override
  public <T> Mailbox<T> mailbox() {
    BlockingQueue<T> queue = new LinkedBlockingQueue<>();
    return new Mailbox<>() {
      @Override
      public void put(T message) {
        queue.add(message);
      }

      @Override
      public @Nullable T take(@Nullable Duration timeout) {
        List<T> taken = new ArrayList<>(1);
        await(
            () ->
                Optional.ofNullable(
                        timeout == null
                            ? queue.take()
                            : queue.poll(timeout.toNanos(), TimeUnit.NANOSECONDS))
                    .ifPresent(taken::add));
        return taken.isEmpty() ? null : taken.getFirst();
      }
    };
  }

  @Override
  public Slots slots(int count) {
    Semaphore semaphore = new Semaphore(count, true);
    return new Slots() {
      @Override
      public void acquire() {
        if (semaphore.hasQueuedThreads() || !semaphore.tryAcquire()) {
          await(semaphore::acquire);
        }
      }

      @Override
      public void release() {
        semaphore.release();
      }
    };
  }

  @Override
  public List<Slots> agentSlots(String runtime) {
    return runtimeSlots.getOrDefault(runtime, engineSlots);
  }

  @Override
  public int concurrency() {
    return concurrency;
  }

  @Override
  public Pause pause(Duration duration) {
    CountDownLatch over = new CountDownLatch(1);
    return new Pause() {
      @Override
      public void await() {
        RunClock.Alarm alarm = clock.schedule(duration, over::countDown);
        try {
          VirtualScheduler.await(over::await);
        } finally {
          alarm.cancel();
        }
      }

      @Override
      public void end() {
        over.countDown();
      }
    };
  }

  @Override
  public Mutex mutex() {
    ReentrantLock lock = new ReentrantLock();
    return new Mutex() {
      @Override
      public <T> T exclusively(Supplier<T> work) {
        lock.lock();
        try {
          return work.get();
        } finally {
          lock.unlock();
        }
      }
    };
  }

  @Override
  public Instant now() {
    return clock.now();
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    return clock.schedule(delay, task)::cancel;
  }

  @Override
  public void checkCancelled() {
    VirtualFiber fiber = CURRENT.get();
    if (fiber.cancelled) {
      throw Objects.requireNonNullElseGet(fiber.fault, Stop::cancelled);
    }
  }

  /** Has the calling fiber, if this is one, throw {@code fault} before it takes a step. */
  static void fail(RuntimeException fault) {
    VirtualFiber fiber = CURRENT.get();
    if (fiber != null) {
      fiber.fault = fault;
      fiber.cancel();
    }
  }

  /** Tells any thread whether the calling fiber is in one of the scheduler's waits. */
  public static BooleanSupplier waiting() {
    VirtualFiber fiber = CURRENT.get();
    return () -> fiber != null && fiber.waiting;
  }

  /**
   * Has {@code abort} called if this fiber is or has been cancelled.
   *
   * @return what it replaces, which the caller must put back
   */
  public static Runnable onCancel(Runnable abort) {
    return CURRENT.get().onCancel(abort);
  }

  private interface Wait {
    void run() throws InterruptedException;
  }

  private static void await(Wait wait) {
    VirtualFiber fiber = CURRENT.get();
    boolean done = true;
    Runnable outer = fiber.onCancel(Thread.currentThread()::interrupt);
    fiber.waiting = true;
    try {
      wait.run();
    } catch (InterruptedException e) {
      done = false;
    } finally {
      fiber.waiting = false;
      fiber.onCancel(outer);
    }
    // A cancellation that came too late to end this wait is still in the flag, for the next one.
    if (fiber.cancelled) {
      Thread.interrupted();
    }
    if (!done) {
      throw Stop.cancelled();
    }
  }

  private static final class VirtualFiber implements Fiber, Runnable {
    private final Runnable task;
    private final Thread thread;
    private final ReentrantLock lock = new ReentrantLock();
    private Runnable abort = () -> {};
    private volatile boolean cancelled;
    private volatile boolean waiting;
    private @Nullable RuntimeException fault;

    VirtualFiber(Runnable task, ThreadFactory threads) {
      this.task = task;
      thread = threads.newThread(this);
    }

    @Override
    public void run() {
      CURRENT.set(this);
      task.run();
    }

    Runnable onCancel(Runnable next) {
      lock.lock();
      try {
        Runnable previous = abort;
        abort = next;
        if (cancelled) {
          next.run();
        }
        return previous;
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void cancel() {
      lock.lock();
      try {
        cancelled = true;
        abort.run();
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void join() {
      Uninterruptibles.joinUninterruptibly(thread);
    }
  }
}
