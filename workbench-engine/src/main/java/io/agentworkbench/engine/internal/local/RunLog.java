package io.agentworkbench.engine.internal.local;

import io.agentworkbench.engine.internal.interpreter.Stop;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.store.BriefLock;
import io.agentworkbench.run.AgentText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.Lease;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.TextListener;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts a run's events in order, and gives each to the journal, the ledger and the listeners. */
final class RunLog {
  final Ledger ledger;
  final boolean wantsText;
  final Optional<Lease> lease;

  private final @Nullable Journal journal;
  private final RunClock clock;
  private final List<ListenerFeed> feeds;
  private volatile Runnable onFailure = () -> {};
  private final ReentrantLock lock = new BriefLock();
  private volatile @Nullable Throwable failure;
  private final ReentrantLock closing = new ReentrantLock();
  private boolean closed;

  /** Without a journal, events reach only the ledger, as a preview needs. */
  RunLog(Ledger ledger, @Nullable Journal journal, Engine engine) {
    this.ledger = ledger;
    this.journal = journal;
    lease = journal == null ? Optional.empty() : journal.lease();
    clock = engine.clock();
    wantsText = engine.listeners().stream().anyMatch(TextListener.class::isInstance);
    feeds =
        journal == null
            ? List.of()
            : engine.listeners().stream()
                .map(listener -> new ListenerFeed(engine, ledger.runId(), listener, this::stored))
                .toList();
  }

  /** Has {@code action} run when a write fails, or now if one has. */
  void onFailure(Runnable action) {
    onFailure = action;
    if (failure != null) {
      action.run();
    }
  }

  private void flush() {
    if (journal != null && failure == null) {
      try {
        journal.sync();
      } catch (Throwable e) {
        fail(e);
      }
    }
  }

  /**
   * Like {@link #sync}, for a thread outside the run, which has nothing to hold back if it fails.
   */
  void flushUnlessClosed() {
    closing.lock();
    try {
      if (!closed) {
        flush();
      }
    } finally {
      closing.unlock();
    }
  }

  /** Never throws, so that unwinding can go on. A failed write shows in the next {@link #sync}. */
  void record(Event event) {
    lock.lock();
    try {
      if (closed || !ledger.isNews(event)) {
        return;
      }
      RunEvent entry = new RunEvent(ledger.runId(), ledger.sequence() + 1, clock.now(), event);
      ledger.apply(entry);
      append(entry);
      for (int i = 0; i < feeds.size(); i++) {
        feeds.get(i).add(entry);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Text goes to the listeners alone. */
  void text(AgentText text) {
    feeds.forEach(feed -> feed.add(text));
  }

  /** Returns only if everything recorded so far is durable. */
  void sync() {
    flush();
    if (failure != null) {
      throw Stop.cancelled();
    }
  }

  /** Why the journal cannot be written, if it cannot. */
  Optional<Failure> failure() {
    return Optional.ofNullable(failure)
        .map(cause -> Texts.failure("", Failure.Kind.FATAL, "the run store cannot write: ", cause));
  }

  /** Whether the run has been lost to another instance, which is no failure of the run. */
  boolean lost() {
    return failure != null && lease.filter(Lease::lost).isPresent();
  }

  /** How the run has really stopped: a status that the journal could not take does not count. */
  Event.RunStopped unlessFailed(Event.RunStopped stop) {
    if (lost()) {
      return new Event.RunStopped(RunStatus.SUSPENDED, Optional.empty(), List.of(), stop.worked());
    }
    return failure()
        .map(
            cause ->
                new Event.RunStopped(
                    RunStatus.FAILED, Optional.empty(), List.of(cause), stop.worked()))
        .orElse(stop);
  }

  /** Reads the ledger while no event is being applied. */
  <T> T read(Function<Ledger, T> reader) {
    lock.lock();
    try {
      return reader.apply(ledger);
    } finally {
      lock.unlock();
    }
  }

  /** Gives up the hold on the journal, and lets the listeners catch up. */
  void close() {
    closing.lock();
    lock.lock();
    try {
      closed = true;
      if (journal != null) {
        journal.close();
      }
    } catch (Throwable e) {
      failure = Objects.requireNonNullElse(failure, e);
    } finally {
      lock.unlock();
      closing.unlock();
    }
    feeds.forEach(ListenerFeed::close);
  }

  /**
   * A listener may well answer the question that it hears of, or act on the run's end, so the store
   * must have either by then.
   */
  private RunEvent stored(RunEvent entry) {
    if (entry.event() instanceof Event.QuestionAsked) {
      flushUnlessClosed();
    } else if (entry.event() instanceof Event.RunStopped stop) {
      flushUnlessClosed();
      return new RunEvent(entry.runId(), entry.sequence(), entry.time(), unlessFailed(stop));
    }
    return entry;
  }

  private void append(RunEvent entry) {
    if (journal != null && failure == null) {
      try {
        journal.append(entry);
      } catch (Throwable e) {
        fail(e);
      }
    }
  }

  void fail(Throwable cause) {
    failure = cause;
    onFailure.run();
  }
}
