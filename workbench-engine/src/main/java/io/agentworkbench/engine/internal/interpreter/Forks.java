package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.run.Failure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The branches of one step, started lazily. A branch that parks gives up its fiber, and is run
 * again from its top, on its records, when its question is answered.
 */
final class Forks implements AutoCloseable {
  /** One branch. Its fiber writes the result, which is read only after the fiber is joined. */
  static class Fork {
    final String name;
    private final Strand origin;
    private final Function<Strand, Object> body;
    Strand strand;
    @Nullable Object value;
    @Nullable Stop stop;

    Fork(String name, Strand from, Function<Strand, Object> body) {
      this.name = name;
      this.origin = from.fork(true);
      this.body = body;
      this.strand = origin;
    }

    /** Runs it on the calling fiber. */
    final void run(Site site, boolean recalling) {
      strand = origin.fork(recalling);
      value = null;
      stop = null;
      try {
        value = body.apply(strand);
      } catch (Stop e) {
        stop = e;
      } catch (Throwable e) {
        stop =
            site.pass.stop(Texts.failure(site.path, Failure.Kind.FATAL, "the engine failed: ", e));
      }
    }

    final boolean stopped(Stop.Kind kind) {
      return stop != null && stop.kind == kind;
    }
  }

  private final Site site;
  private final int window;
  private final boolean recalling;
  private final Scheduler.Mailbox<Optional<Fork>> mailbox;
  private final Runnable waker;
  private final Deque<Fork> queued = new ArrayDeque<>();
  private final Map<Fork, Scheduler.Fiber> running = new LinkedHashMap<>();
  private final Set<Fork> parked = new LinkedHashSet<>();

  Forks(Site site, int window, boolean recalling) {
    this.site = site;
    this.window = window;
    this.recalling = recalling;
    Scheduler.Mailbox<Optional<Fork>> messages = site.pass.scheduler.mailbox();
    mailbox = messages;
    waker = () -> messages.put(Optional.empty());
    site.pass.wakers.add(waker);
  }

  void add(Fork fork) {
    queued.add(fork);
    fill();
  }

  /** Whether any branch is running or about to. */
  boolean busy() {
    return !running.isEmpty() || !queued.isEmpty();
  }

  /** Starts nothing further. */
  void drain() {
    queued.clear();
    parked.clear();
  }

  /** Waits for something to happen, and gives the branch that has ended if that is what did. */
  @Nullable Fork poll(@Nullable Duration timeout) {
    fill();
    Optional<Fork> message = mailbox.take(timeout);
    if (message == null || message.isEmpty()) {
      List.copyOf(parked).reversed().forEach(this::requeueIfReady);
      return null;
    }
    Fork fork = message.get();
    requireNonNull(running.remove(fork)).join();
    if (!fork.stopped(Stop.Kind.PARKED)) {
      return fork;
    }
    parked.add(fork);
    requeueIfReady(fork);
    return null;
  }

  private void requeueIfReady(Fork fork) {
    if (site.pass.ledger.questions().anyReady(requireNonNull(fork.stop).waits)) {
      parked.remove(fork);
      queued.addFirst(fork);
    }
  }

  private void fill() {
    while (running.size() < window && !queued.isEmpty()) {
      Fork fork = queued.remove();
      running.put(
          fork,
          site.pass.scheduler.fork(
              () -> {
                try {
                  fork.run(site, recalling);
                } finally {
                  mailbox.put(Optional.of(fork));
                }
              }));
    }
  }

  /** Cancels what still runs, and waits for it. */
  @Override
  public void close() {
    site.pass.wakers.remove(waker);
    running.values().forEach(Scheduler.Fiber::cancel);
    running.values().forEach(Scheduler.Fiber::join);
  }
}
