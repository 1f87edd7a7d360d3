package io.agentworkbench.temporal.internal;

import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.interpreter.Stop;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowLock;
import io.temporal.workflow.WorkflowThreadLocal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fibers as workflow threads. Only one of those runs at a time, so plain fields are safe. */
final class WorkflowScheduler implements Scheduler {
  private final WorkflowThreadLocal<WorkflowFiber> current = new WorkflowThreadLocal<>();
  private int concurrency = 1;
  private List<Slots> agentSlots = List.of();

  private static final class WorkflowFiber implements Fiber {
    boolean cancelled;
    boolean ended;

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public void join() {
      Workflow.await(() -> ended);
    }
  }

  static Instant time() {
    return Instant.ofEpochMilli(Workflow.currentTimeMillis());
  }

  void capAgents(int agents) {
    concurrency = agents;
    agentSlots = List.of(slots(agents));
  }

  /** Waits for the condition, and gives false if the fiber is cancelled first. */
  boolean until(BooleanSupplier condition) {
    WorkflowFiber fiber = current.get();
    Workflow.await(() -> fiber.cancelled || condition.getAsBoolean());
    return condition.getAsBoolean();
  }

  @Override
  public Fiber fork(Runnable task) {
    WorkflowFiber fiber = new WorkflowFiber();
    Async.procedure(
        () -> {
          current.set(fiber);
          try {
            task.run();
          } finally {
            fiber.ended = true;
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
    WorkflowLock lock = Workflow.newWorkflowLock();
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
    return time();
  }

  @Override
  public Pause pause(Duration duration) {
    // Histories of 0.1.0 sit each pause out.
    boolean endsEarly = Workflow.getVersion("pauses-end-early", Workflow.DEFAULT_VERSION, 1) == 1;
    return new Pause() {
      private boolean ended;

      @Override
      public void await() {
        WorkflowFiber fiber = current.get();
        Workflow.await(duration, () -> fiber.cancelled || ended);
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
    CancellationScope timer =
        Workflow.newDetachedCancellationScope(
            () ->
                Workflow.newTimer(delay)
                    .handle(
                        (nothing, cancelled) -> {
                          if (cancelled == null) {
                            task.run();
                          }
                          return null;
                        }));
    timer.run();
    return timer::cancel;
  }

  @Override
  public void checkCancelled() {
    if (current.get().cancelled) {
      throw Stop.cancelled();
    }
  }
}
