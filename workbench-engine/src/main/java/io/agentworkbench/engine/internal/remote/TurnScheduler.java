package io.agentworkbench.engine.internal.remote;

import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.interpreter.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fibers as a back end's tasks. Those take turns, so plain fields are safe. */
final class TurnScheduler implements Scheduler {
  private static final ThreadLocal<Turn> CURRENT = new ThreadLocal<>();

  private final Backend backend;
  private final int concurrency;
  private final List<Slots> agentSlots;

  private final class Turn implements Fiber {
    boolean cancelled;
    boolean ended;

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public void join() {
      backend.await(() -> ended);
    }
  }

  TurnScheduler(Backend backend, int agents) {
    this.backend = backend;
    concurrency = agents;
    agentSlots = List.of(slots(agents));
  }

  /** Tells whether the calling fiber has been cancelled. */
  BooleanSupplier cancellation() {
    Turn fiber = CURRENT.get();
    return () -> fiber.cancelled;
  }

  /** Waits for the condition, and gives false if the fiber is cancelled first. */
  boolean until(BooleanSupplier condition) {
    Turn fiber = CURRENT.get();
    backend.await(() -> fiber.cancelled || condition.getAsBoolean());
    return condition.getAsBoolean();
  }

  @Override
  public Fiber fork(Runnable task) {
    Turn fiber = new Turn();
    backend.fork(
        () -> {
          CURRENT.set(fiber);
          try {
            task.run();
          } finally {
            fiber.ended = true;
            CURRENT.remove();
          }
        });
    return fiber;
  }

  @Override
  public <T> Mailbox<T> mailbox() {
    Queue<T> messages = new ArrayDeque<>();
    return new Mailbox<>() {
      @Override
      public void put(T message) {
        messages.add(message);
      }

      // Only scripts wait with a timeout, and they do not run here.

      @Override
      public @Nullable T take(@Nullable Duration timeout) {
        until(() -> !messages.isEmpty());
        checkCancelled();
        return messages.remove();
      }
    };
  }

  @Override
  public Slots slots(int count) {
    return new Slots() {
      private final Deque<Object> waiting = new ArrayDeque<>();
      private int free = count;

      @Override
      public void acquire() {
        Object ticket = new Object();
        waiting.add(ticket);
        until(() -> free > 0 && ticket.equals(waiting.peek()));
        waiting.remove(ticket);
        checkCancelled();
        free--;
      }

      @Override
      public void release() {
        free++;
      }
    };
  }

  @Override
  public List<Slots> agentSlots(String runtime) {
    return agentSlots;
  }

  @Override
  public int concurrency() {
    return concurrency;
  }

  @Override
  public Mutex mutex() {
    return new Mutex() {
      private @Nullable Thread holder;

      @Override
      public <T> T exclusively(Supplier<T> work) {
        Thread self = Thread.currentThread();
        backend.await(() -> holder == null || self.equals(holder));
        Thread outer = holder;
        holder = self;
        try {
          return work.get();
        } finally {
          holder = outer;
        }
      }
    };
  }

  @Override
  public Instant now() {
    return backend.now();
  }

  @Override
  public boolean applies(String change) {
    return backend.applies(change);
  }

  @Override
  public Pause pause(Duration duration) {
    boolean endsEarly = applies("pauses-end-early");
    return new Pause() {
      private boolean ended;

      @Override
      public void await() {
        Turn fiber = CURRENT.get();
        backend.await(duration, () -> fiber.cancelled || ended);
        checkCancelled();
      }

      @Override
      public void end() {
        ended = endsEarly;
      }
    };
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    return backend.schedule(delay, task);
  }

  @Override
  public void checkCancelled() {
    if (CURRENT.get().cancelled) {
      throw Stop.cancelled();
    }
  }
}
