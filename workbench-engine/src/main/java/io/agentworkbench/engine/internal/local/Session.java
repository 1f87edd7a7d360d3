package io.agentworkbench.engine.internal.local;

import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.interpreter.Driver;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.Lease;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One stretch in which this process holds a run, from opening its journal to closing it. */
final class Session {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final Engine engine;
  private final Journal journal;
  private final RunLog log;
  private final Replies replies;
  private final LocalEffects effects;
  private final Driver driver;
  private final boolean mayWait;
  private final CompletableFuture<Event.RunStopped> stopped = new CompletableFuture<>();

  /** Whether its calls were stopped as its lease was overdue. */
  private volatile boolean cutShort;

  private volatile boolean givenUp;

  /** Records the opening events. A failure to do so is reported like any later one. */
  Session(
      Engine engine,
      Journal journal,
      Ledger ledger,
      @Nullable Workflow<?, ?> workflow,
      List<Event> opening) {
    this.engine = engine;
    this.journal = journal;
    log = new RunLog(ledger, journal, engine);
    if (!opening.isEmpty()) {
      Event.RunStarted start =
          opening.getFirst() instanceof Event.RunStarted first ? first : ledger.start();
      log.lease.ifPresent(lease -> Ties.check(lease, start));
    }
    opening.forEach(log::record);
    mayWait = workflow != null && !ledger.start().dryRun() && SignalRules.waits(workflow);
    if (workflow != null && mayWait) {
      SignalRules.declarations(workflow).forEach(log::record);
    }
    replies = new Replies(engine, log, this::wake);
    effects = new LocalEffects(log, engine, replies);
    driver = effects.driver(engine.scheduler(), workflow);
    log.onFailure(() -> driver.interrupt(Driver.Reason.SUSPEND));
    log.lease.ifPresent(
        lease ->
            lease.watch(
                this::stopCalls, () -> log.fail(new WorkbenchException("the lease is lost"))));
  }

  /**
   * Another instance may be about to make the same calls. It would ask a person before one that
   * cannot be repeated, so that is left to finish, in case it is only the store that is down. What
   * has finished is still written if the lease turns out to have held.
   */
  private void stopCalls() {
    if (!cutShort && effects.hasCallsInFlight() && driver.canRepeatCallsInFlight()) {
      cutShort = true;
      LOG.warn("Run {} stops its calls, as its lease is overdue.", log.ledger.runId());
      interrupt(Driver.Reason.SUSPEND);
    }
  }

  /**
   * Drives the run on a fiber of its own.
   *
   * @param closing whether the engine is being closed
   * @param release called once the journal is closed, before anyone who waits hears of the end
   */
  void start(BooleanSupplier closing, Runnable release) {
    driver.start(
        () -> {
          Event.RunStopped end;
          try {
            if (engine.shares()) {
              Wakes.noteDue(engine, log.ledger.runId());
            } else if (mayWait || log.ledger.waits().used()) {
              whenDurable(() -> Wakes.noteDue(engine, log.ledger.runId()));
            }
            journal.onPost(this::readPosts);
            readPosts();
            end = driver.drive();
            effects.rest();
            takeLastNotes();
          } catch (Throwable e) {
            end = fatal(Texts.failure("", Failure.Kind.FATAL, "the engine failed: ", e));
            log.record(end);
          }
          try {
            replies.close();
            // Work that closing has cut short stays due, for the next engine.
            if (end.status() != RunStatus.SUSPENDED || !(closing.getAsBoolean() || cutShort)) {
              noteRest();
            }
            log.close();
            release.run();
          } finally {
            stopped.complete(log.unlessFailed(end));
          }
        });
    // Beside the run and not before it, so that its first calls can share the sync.
    log.flushUnlessClosed();
  }

  private void noteRest() {
    try {
      if (engine.shares() || mayWait || log.ledger.waits().used()) {
        whenDurable(() -> Wakes.noteRest(engine, log.ledger));
      }
    } catch (RuntimeException e) {
      LOG.warn("The wake time of run {} was not stored. {}", log.ledger.runId(), e.toString());
    }
  }

  private void whenDurable(Runnable action) {
    log.flushUnlessClosed();
    if (log.failure().isEmpty()) {
      action.run();
    }
  }

  void interrupt(Driver.Reason why) {
    driver.interrupt(why);
  }

  /** Suspends the run, even if that means to leave it without a word to a store that is down. */
  void giveUp() {
    givenUp = true;
    interrupt(Driver.Reason.SUSPEND);
    log.lease.ifPresent(Lease::stopWaiting);
  }

  /** Whether its lease has ended it, so that the run goes on in another session, here or not. */
  boolean displaced() {
    return !givenUp && (cutShort || log.lost());
  }

  /**
   * Waits for the end. A caller that is interrupted gives up on the run, which is suspended and not
   * lost.
   */
  void await() {
    try {
      stopped.get();
    } catch (InterruptedException e) {
      giveUp();
      join();
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Has the run stop once its calls in flight have ended. */
  void drain() {
    driver.windDown();
    replies.stopWaiting();
  }

  void awaitEndOr(CompletableFuture<?> other) throws InterruptedException {
    try {
      CompletableFuture.anyOf(stopped, other).get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  void join() {
    stopped.join();
  }

  Optional<Failure> storeFailure() {
    return log.failure().filter(any -> !log.lost());
  }

  /** The run as it stands. After a store's failure that is more than the journal holds. */
  <O> RunResult<O> picture(Shape<O> output) {
    return log.read(
        ledger ->
            stopped.isDone()
                ? ledger.picture(output, stopped.join())
                : ledger.picture(output, RunStatus.RUNNING));
  }

  /**
   * Whoever steers posts first and then reads the journal. This is the reverse, so either the
   * result tells of a note that came too late, or its sender learns that.
   */
  private void takeLastNotes() {
    log.flushUnlessClosed();
    if (log.failure().isEmpty()) {
      effects.take(Posts.notes(engine.store().posts(log.ledger.runId())));
    }
  }

  /** Takes in replies, signals, notes and a request to cancel. */
  void readPosts() {
    Map<String, String> posts = engine.store().posts(log.ledger.runId());
    if (posts.containsKey(Posts.CANCEL)) {
      interrupt(Driver.Reason.CANCEL);
    }
    // First, so that a note which was given before a reply reaches the agent that the reply starts.
    effects.take(Posts.notes(posts));
    SignalPosts.collect(engine, log, posts);
    replies.collect(posts);
  }

  private void wake() {
    driver.wake();
  }

  private Event.RunStopped fatal(Failure failure) {
    return new Event.RunStopped(
        RunStatus.FAILED, Optional.empty(), List.of(failure), log.read(Ledger::worked));
  }
}
