package io.agentworkbench.cli.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.agentworkbench.engine.WorkbenchClient;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Waits for a run's workers, of which there may be none, without leaving the user in the dark. */
record WorkerWatch(Runner runner, WorkbenchClient cluster, String runId, String workflow) {
  private static final Duration QUIET = Duration.ofSeconds(5);

  /** The server keeps a submitted run for the next worker, so Ctrl-C must reach it even now. */
  void awaitAcceptance(Runnable submit) throws InterruptedException {
    CompletableFuture<Void> accepted =
        CompletableFuture.runAsync(submit, Thread::startVirtualThread);
    try {
      try {
        accepted.get(QUIET.toSeconds(), TimeUnit.SECONDS);
      } catch (TimeoutException slow) {
        sayWaiting();
        CompletableFuture.anyOf(accepted, runner.setup().shell().interruption()).get();
      }
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
    if (!accepted.isDone()) {
      cluster.cancel(runId);
      sayCancelled();
      throw new InterruptedException();
    }
  }

  /** Does a wait that outlasts any outage, and says when there is one. */
  <T> T watching(LongSupplier seen, Supplier<T> wait) {
    Thread watcher = Thread.startVirtualThread(() -> watch(seen));
    try {
      return wait.get();
    } finally {
      watcher.interrupt();
    }
  }

  void cancel() {
    cluster.cancel(runId);
    // The progress shows this only if the run has not stopped by then.
    CompletableFuture.delayedExecutor(QUIET.toSeconds(), TimeUnit.SECONDS)
        .execute(this::sayCancelled);
  }

  private void watch(LongSupplier seen) {
    boolean said = false;
    while (true) {
      try {
        Thread.sleep(QUIET);
        cluster.events(runId, seen.getAsLong());
        said = false;
      } catch (InterruptedException over) {
        return;
      } catch (RuntimeException e) {
        if (Thread.currentThread().isInterrupted()) {
          return;
        }
        if (!said) {
          runner.progress().note(String.valueOf(e.getMessage()));
          sayWaiting();
        }
        said = true;
      }
    }
  }

  private void sayWaiting() {
    runner
        .progress()
        .note(
            "Waiting for a worker. If none runs, start one: "
                + runner.setup().command("worker", workflow));
  }

  private void sayCancelled() {
    runner
        .progress()
        .note("Run " + runId + " is cancelled, which takes effect as soon as a worker has it.");
  }
}
