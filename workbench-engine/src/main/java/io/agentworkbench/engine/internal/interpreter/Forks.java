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
 * again from its top, on its records, when what it waits for has come.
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
      run(site, origin.fork(recalling));
    }

    /** Runs it as far as its records go, and lets it begin a wait if the step itself could. */
    final void runOnRecords(Site site) {
      Strand on = origin.fork(true);
      on.beginsWaits |= !site.strand.recalling;
      run(site, on);
    }

    /** Runs it as far as it had got when it lost a race. */
    final void retrace(Site site) {
      Strand on = origin.fork(true);
      on.beginsWaits = false;
      on.lost = true;
      run(site, on);
    }

    private void run(Site site, Strand on) {
      strand = on;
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
    Fork fork = next(timeout);
    if (fork == null) {
      List.copyOf(parked).reversed().forEach(this::requeueIfReady);
      return null;
    }
    if (!fork.stopped(Stop.Kind.PARKED)) {
      return fork;
    }
    parked.add(fork);
    requeueIfReady(fork);
    return null;
  }

  /** Like {@link #poll}, but a branch that parks is the caller's to add again. */
  @Nullable Fork next(@Nullable Duration timeout) {
    fill();
    Optional<Fork> message = mailbox.take(timeout);
    if (message == null || message.isEmpty()) {
      return null;
    }
    requireNonNull(running.remove(message.get())).join();
    return message.get();
  }

  /** Ends the present or the next wait for something to happen. */
  void wake() {
    waker.run();
  }

  private void requeueIfReady(Fork fork) {
    if (!recalling
        && site.pass
            .ledger
            .arrival(requireNonNull(fork.stop).waits, site.pass.scheduler.now())
            .isPresent()) {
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
