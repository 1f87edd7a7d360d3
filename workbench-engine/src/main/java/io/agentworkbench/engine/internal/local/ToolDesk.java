package io.agentworkbench.engine.internal.local;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.interpreter.Stop;
import io.agentworkbench.engine.internal.perform.Delivery;
import io.agentworkbench.run.Event;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the tool calls of one running agent. They arrive on any thread, and are served on a fiber,
 * which has the run's context and can be cancelled.
 */
final class ToolDesk {
  private record Order(ToolRequest request, CompletableFuture<Optional<ToolResult>> result) {}

  private final Scheduler scheduler;
  private final Function<ToolRequest, Optional<ToolResult>> server;
  private final Scheduler.Mailbox<Optional<Order>> orders;
  private final CompletableFuture<Optional<ToolResult>> closed = new CompletableFuture<>();
  private volatile @Nullable RuntimeException stop;

  ToolDesk(Scheduler scheduler, Function<ToolRequest, Optional<ToolResult>> server) {
    this.scheduler = scheduler;
    this.server = server;
    orders = scheduler.mailbox();
  }

  Optional<ToolResult> call(ToolRequest request) throws InterruptedException {
    Order order = new Order(request, new CompletableFuture<>());
    orders.put(Optional.of(order));
    try {
      return order.result.applyToEither(closed, result -> result).get();
    } catch (ExecutionException | CancellationException e) {
      throw new InterruptedException("The agent's call has been ended.");
    }
  }

  /** Serves while the agent works. A tool that is running when the agent ends is let finish. */
  Performed during(Delivery delivery, Supplier<Performed> work) {
    Scheduler.Fiber clerk = scheduler.fork(() -> serve(delivery));
    Runnable outer =
        VirtualScheduler.onCancel(
            () -> {
              clerk.cancel();
              delivery.abort();
            });
    Performed result;
    try {
      result = work.get();
    } finally {
      orders.put(Optional.empty());
      clerk.join();
      VirtualScheduler.onCancel(outer);
    }
    // An answer that has been paid for is recorded, whatever else has happened.
    RuntimeException cause = stop;
    if (cause != null && result.ending() == Event.Ending.INTERRUPTED) {
      throw cause;
    }
    return result;
  }

  private void serve(Delivery delivery) {
    try {
      for (Optional<Order> next = requireNonNull(orders.take(null));
          next.isPresent();
          next = requireNonNull(orders.take(null))) {
        next.get().result.complete(server.apply(next.get().request));
      }
    } catch (RuntimeException e) {
      // After a cancellation, the agent's own end says more: it may know what it has used.
      stop = Stop.isCancellation(e) ? null : e;
      delivery.abort();
    } finally {
      closed.cancel(false);
    }
  }
}
