package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes passes over a run until it ends or rests, and records how it stopped. */
public final class Driver {
  /** Why a run is stopped from outside. */
  public enum Reason {
    CANCEL,
    SUSPEND,
    TIMEOUT
  }

  private final Scheduler scheduler;
  private final Effects effects;
  private final Ledger ledger;
  private final Roster roster;
  private final @Nullable Workflow<?, ?> workflow;
  private final Recorder recorder;
  private final Timers timers;
  private final AtomicReference<@Nullable Reason> reason = new AtomicReference<>();
  private volatile Scheduler.@Nullable Fiber fiber;
  private volatile @Nullable Pass pass;
  private volatile boolean draining;
  private volatile boolean goesOnAtOnce;

  /** Without the workflow, all that it can do is record a cancellation. */
  public Driver(
      Scheduler scheduler, Effects effects, Roster roster, @Nullable Workflow<?, ?> workflow) {
    this.scheduler = scheduler;
    this.effects = effects;
    this.roster = roster;
    this.workflow = workflow;
    ledger = effects.ledger();
    recorder = new Recorder(scheduler, effects);
    timers = new Timers(scheduler, effects);
  }

  /** Forks {@code session}, which must call {@link #drive}. */
  public Scheduler.Fiber start(Runnable session) {
    Scheduler.Fiber started = scheduler.fork(session);
    fiber = started;
    if (reason.get() != null) {
      started.cancel();
    }
    return started;
  }

  /**
   * Stops the run, ending its calls in flight. The first reason given stands, except that a
   * cancellation overrules a suspension.
   */
  public void interrupt(Reason why) {
    reason.updateAndGet(
        first -> first == null || (first == Reason.SUSPEND && why == Reason.CANCEL) ? why : first);
    Scheduler.Fiber running = fiber;
    if (running != null) {
      running.cancel();
    }
  }

  /** Like {@link #windDown}, for a run that goes on at once, and so needs no reports. */
  public void drain() {
    goesOnAtOnce = true;
    windDown();
  }

  /** Suspends the run once its calls in flight have finished. */
  public void windDown() {
    draining = true;
    Pass current = pass;
    if (current != null) {
      current.halt();
    }
  }

  /** Whether the run could go on unasked if its calls in flight were stopped now. */
  public boolean canRepeatCallsInFlight() {
    Pass current = pass;
    return current == null || !current.unknown.underWay(ledger);
  }

  /** Lets parked branches see that what they wait for has come. */
  public void wake() {
    Pass current = pass;
    if (current != null) {
      current.wakers.forEach(Runnable::run);
    }
  }

  public Event.RunStopped drive() {
    try {
      while (true) {
        Pass.End end = walk();
        if (end.status() != RunStatus.WAITING) {
          return stop(end.status(), end.output(), end.failures());
        }
        if (!end.again() && !ready(end.waits())) {
          Event.RunStopped resting = stop(RunStatus.WAITING, Optional.empty(), end.failures());
          if (!rest(end.waits())) {
            return reason.get() == Reason.CANCEL
                ? stop(RunStatus.CANCELLED, Optional.empty(), end.failures())
                : resting;
          }
          effects.record(SessionEvents.goingOn(ledger));
        }
      }
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return stop(
          RunStatus.FAILED,
          Optional.empty(),
          List.of(Texts.failure("", Failure.Kind.FATAL, "the engine failed: ", e)));
    } finally {
      timers.cancelAll();
    }
  }

  private boolean ready(List<String> waits) {
    return ledger.arrival(waits, scheduler.now()).isPresent();
  }

  /**
   * The finished calls that {@code retirements} and the workflow's present form would cost the run.
   */
  public List<String> preview(List<Event.Retired> retirements) {
    List<String> finished =
        Stream.concat(
                ledger.calls().lost(Set.of()).stream(), ledger.calls().interruptedWork().stream())
            .toList();
    retirements.forEach(effects::record);
    Set<String> reused = new HashSet<>(recall().reused());
    // What follows a stale check keeps its record, so staleness is added after the walk.
    if (ledger.calls().inFlight().isEmpty()) {
      recorder.stale().forEach(reused::remove);
    }
    return finished.stream().filter(call -> !reused.contains(call)).toList();
  }

  /**
   * What it takes for the run to go on under the workflow's present form without repeating
   * anything.
   */
  public RecordMatching.Plan keep() {
    AtomicReference<RecordMatching.@Nullable Plan> plan = new AtomicReference<>();
    Pass recalling = new Pass(scheduler, effects, recorder, roster, timers);
    scheduler.fork(() -> plan.set(recalling.keep(requireNonNull(workflow)))).join();
    return requireNonNull(plan.get());
  }

  /** A pass over the records alone, on a fiber that no cancellation of the run reaches. */
  private Pass recall() {
    Pass recalling = new Pass(scheduler, effects, recorder, roster, timers);
    scheduler.fork(() -> recalling.preview(requireNonNull(workflow))).join();
    return recalling;
  }

  private Pass.End walk() {
    Optional<Failure> unready = recorder.prepare(workflow != null && reason.get() == null);
    if (workflow == null || reason.get() != null) {
      return cutShort(ledger.stop().map(Event.RunStopped::failures).orElse(List.of()));
    }
    if (unready.isPresent()) {
      return new Pass.End(
          RunStatus.FAILED, Optional.empty(), List.of(unready.get()), List.of(), false);
    }
    effects.record(new Event.Retired(recorder.stale(), Event.Retired.Cause.STALE));
    Pass current = new Pass(scheduler, effects, recorder, roster, timers);
    pass = current;
    if (draining) {
      current.halt();
    }
    Optional<Duration> left = ledger.limits().timeout().map(timeout -> timeout.minus(worked()));
    if (left.filter(time -> !time.isPositive()).isPresent()) {
      interrupt(Reason.TIMEOUT);
    }
    Optional<Runnable> alarm =
        left.filter(Duration::isPositive)
            .map(time -> scheduler.schedule(time, () -> interrupt(Reason.TIMEOUT)));
    Pass.End end = current.run(workflow);
    alarm.ifPresent(Runnable::run);
    boolean cancelledMeanwhile =
        reason.get() == Reason.CANCEL
            && (end.status() == RunStatus.WAITING || end.status() == RunStatus.SUSPENDED);
    return end.status() == RunStatus.CANCELLED || cancelledMeanwhile
        ? cutShort(end.failures())
        : end;
  }

  private Pass.End cutShort(List<Failure> failures) {
    List<Failure> all = new ArrayList<>(failures);
    RunStatus status =
        switch (Objects.requireNonNullElse(reason.get(), Reason.CANCEL)) {
          case CANCEL -> RunStatus.CANCELLED;
          case SUSPEND -> RunStatus.SUSPENDED;
          case TIMEOUT -> {
            all.addFirst(
                new Failure(
                    "",
                    Failure.Kind.LIMIT,
                    "the run has used its time of "
                        + Texts.duration(ledger.limits().timeout().orElseThrow())
                        + ". Resume it with a longer timeout.",
                    "",
                    false));
            yield RunStatus.FAILED;
          }
        };
    return new Pass.End(status, Optional.empty(), all, List.of(), false);
  }

  private boolean rest(List<String> waits) {
    try {
      return reason.get() == null && effects.rest(() -> ready(waits));
    } catch (Stop cancelled) {
      return false;
    }
  }

  /** Renders the reports for the status that the run is about to have, and records that status. */
  private Event.RunStopped stop(
      RunStatus status, Optional<JsonNode> output, List<Failure> failures) {
    List<Report> reports = reports(status);
    if (status == RunStatus.CANCELLED) {
      ledger
          .questions()
          .waiting()
          .forEach(
              open ->
                  effects.record(
                      new Event.QuestionClosed(
                          open.question().id(), Event.QuestionClosed.Cause.WITHDRAWN)));
    }
    Event.RunStopped stop =
        new Event.RunStopped(
            status,
            output,
            effects.read(run -> run.notes().withUnseen(status, List.copyOf(failures))),
            worked());
    List<Failure> unwritten = publish(reports, stop);
    if (!unwritten.isEmpty()) {
      stop =
          new Event.RunStopped(
              status == RunStatus.COMPLETED ? RunStatus.FAILED : status,
              Optional.empty(),
              Stream.concat(failures.stream(), unwritten.stream()).toList(),
              stop.worked());
      // The other reports must not go on showing a success.
      publish(reports, stop);
    }
    if (stop.status() == RunStatus.COMPLETED) {
      // If that fails, the checkout only stays until the run is pruned.
      recorder.checkout(true);
    }
    effects.record(stop);
    return stop;
  }

  private List<Report> reports(RunStatus status) {
    Pass last = pass;
    if (last == null) {
      // A run that is cancelled while it rests has come by no report in this session.
      return workflow != null && status == RunStatus.CANCELLED ? recall().reports() : List.of();
    }
    return goesOnAtOnce && status == RunStatus.SUSPENDED ? List.of() : last.reports();
  }

  private List<Failure> publish(List<Report> reports, Event.RunStopped stop) {
    return reports.stream()
        .flatMap(
            report -> recorder.publish(report, run -> run.picture(Shape.json(), stop)).stream())
        .toList();
  }

  private Duration worked() {
    return effects.read(run -> run.workedAt(scheduler.now()));
  }
}
