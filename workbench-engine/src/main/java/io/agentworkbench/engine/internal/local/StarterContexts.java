package io.agentworkbench.engine.internal.local;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.internal.text.Labels;
import io.agentworkbench.spi.ContextCarrier;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the host's context of each run's starter from one session to the next. */
public final class StarterContexts {
  /** A carrier that only watches threads, and expects each task that it wraps to be run. */
  public interface Watcher extends ContextCarrier {}

  /** An id may be used again once its run is deleted. */
  private record Run(String id, Instant started) {}

  /** A captured context, good for one task. */
  private record Kept(Runnable carried, AtomicReference<Runnable> task) {}

  // Nothing tells this engine of a run that another has finished.
  private final Cache<Run, Kept> kept = CacheBuilder.newBuilder().maximumSize(100_000).build();
  private final VirtualScheduler scheduler;
  private final List<ContextCarrier> carriers;

  StarterContexts(VirtualScheduler scheduler) {
    this.scheduler = scheduler;
    carriers =
        scheduler.carriers().stream()
            .filter(
                carrier ->
                    !(carrier instanceof GuardedCarrier guarded
                        && guarded.carrier() instanceof Watcher))
            .toList();
  }

  /** Takes this thread's context for the run's next session, unless it has ended. */
  void keep(Ledger run) {
    if (run.ended()) {
      kept.invalidate(key(run));
      return;
    }
    AtomicReference<Runnable> task = new AtomicReference<>();
    kept.put(key(run), new Kept(carry(() -> requireNonNull(task.get()).run()), task));
  }

  /**
   * Begins a later session of the run in its own context.
   *
   * @param asked whether this thread's context may stand in for one that is lost
   */
  <T> T within(Ledger run, boolean asked, Supplier<T> session) {
    CompletableFuture<T> begun = new CompletableFuture<>();
    Runnable begin =
        () -> {
          try {
            scheduler.checkCancelled();
            begun.complete(session.get());
          } catch (RuntimeException | Error e) {
            begun.completeExceptionally(e);
          }
        };
    Kept own = kept.asMap().remove(key(run));
    Runnable task;
    if (own != null) {
      own.task.set(begin);
      task = own.carried;
    } else {
      Runnable restored = () -> restore(run, begin).run();
      task = asked ? carry(restored) : restored;
    }
    scheduler.runApart(
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            begun.completeExceptionally(refusal("threw " + e, e));
          } finally {
            begun.completeExceptionally(refusal("did not run its task", null));
          }
        });
    try {
      return begun.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  private static WorkbenchException refusal(String what, @Nullable Throwable cause) {
    String message = "The host's ContextCarrier " + what + ". Mend it, and resume.";
    return cause == null ? new WorkbenchException(message) : new WorkbenchException(message, cause);
  }

  private Runnable restore(Ledger run, Runnable task) {
    Runnable restored = task;
    for (ContextCarrier carrier : carriers) {
      restored = carrier.restore(Labels.given(run.labels()), restored);
    }
    return restored;
  }

  private Runnable carry(Runnable task) {
    Runnable carried = task;
    for (ContextCarrier carrier : carriers) {
      carried = carrier.wrap(carried);
    }
    return carried;
  }

  private static Run key(Ledger run) {
    return new Run(run.runId(), run.startTime());
  }
}
