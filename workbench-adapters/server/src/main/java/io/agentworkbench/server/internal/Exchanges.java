package io.agentworkbench.server.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Runs the JDK server's exchanges, so many at once, and hangs up on slow clients. That server has
 * such limits only as properties of the whole JVM.
 */
public final class Exchanges implements Executor, AutoCloseable {
  private static final int AT_ONCE = 64;

  private final Duration patience;

  @SuppressWarnings("ThreadLocalUsage") // Its threads end with this object.
  private final ThreadLocal<Deadline> deadlines = ThreadLocal.withInitial(Deadline::new);

  private final ScheduledThreadPoolExecutor clock =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().factory());

  /** It refuses one more, and the server then closes that connection. */
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          AT_ONCE,
          30,
          SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("workbench-pages-", 1).factory());

  /** An interrupt closes the socket that its thread is blocked on. */
  private final class Deadline {
    private final Thread thread = Thread.currentThread();
    private @Nullable Future<?> alarm;
    private long round;

    synchronized void set(Duration time) {
      clear();
      long mine = round;
      alarm = clock.schedule(() -> pass(mine), time.toMillis(), MILLISECONDS);
    }

    private synchronized void pass(long of) {
      if (of == round) {
        thread.interrupt();
      }
    }

    synchronized void clear() {
      round++;
      if (alarm != null) {
        alarm.cancel(false);
      }
      Thread.interrupted();
    }
  }

  public Exchanges(Duration patience) {
    this.patience = patience;
    clock.setRemoveOnCancelPolicy(true);
  }

  @Override
  public void execute(Runnable exchange) {
    threads.execute(
        () -> {
          deadlines.get().set(patience);
          try {
            exchange.run();
          } finally {
            deadlines.get().clear();
          }
        });
  }

  /** This thread has its whole request. What it does next, as to a journal, is not interrupted. */
  public void received() {
    deadlines.get().clear();
  }

  /** This thread begins to answer. */
  public void sending() {
    deadlines.get().set(patience.multipliedBy(6));
  }

  @Override
  public void close() {
    threads.close();
    clock.shutdownNow();
  }
}
