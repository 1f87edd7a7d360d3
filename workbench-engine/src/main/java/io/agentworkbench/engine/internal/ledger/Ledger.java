package io.agentworkbench.engine.internal.ledger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Signal;
import io.agentworkbench.run.Wait;
import io.agentworkbench.workspace.Destination;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one run, folded from its events. One thread at a time may apply events or take a
 * picture; the lookups that the interpreter uses are safe beside it.
 */
public final class Ledger {
  private final String runId;
  private final CallBook calls = new CallBook();
  private final ToolBook tools = new ToolBook();
  private final StepBook steps = new StepBook();
  private final QuestionBook questions = new QuestionBook();
  private final NoteBook notes = new NoteBook();
  private final WaitBook waits = new WaitBook();
  private final TreeBook tree = new TreeBook();
  private final Accounts accounts = new Accounts();
  private final Deliverables deliverables = new Deliverables();

  private Event.@Nullable RunStarted started;
  private Event.@Nullable RunStopped lastStop;
  private String version = "";
  private boolean resting;
  private volatile Limits limits = Limits.defaults();
  private Map<String, String> labels = Map.of();
  private Instant startTime = Instant.EPOCH;
  private Instant updateTime = Instant.EPOCH;
  private Instant sessionStart = Instant.EPOCH;
  private Duration workedBefore = Duration.ZERO;
  private long sequence;

  public Ledger(String runId) {
    this.runId = runId;
  }

  /** The ledger of a stored run. */
  public static Ledger of(String runId, List<RunEvent> history) {
    if (history.isEmpty()) {
      throw new WorkbenchException(
          "Run '"
              + runId
              + "' has no events: it ended before it began. Delete it and start again.");
    }
    Ledger ledger = new Ledger(runId);
    history.forEach(ledger::apply);
    return ledger;
  }

  public void apply(RunEvent entry) {
    sequence = entry.sequence();
    switch (entry.event()) {
      case Event.RunStarted start -> {
        started = start;
        version = start.version();
        startTime = entry.time();
        beginSession(entry.time(), start.limits(), start.labels());
      }
      case Event.RunResumed resume -> {
        workedBefore = worked();
        beginSession(entry.time(), resume.limits(), resume.labels());
        version = resume.newVersion().orElse(version);
        calls.resumed(resume, sequence);
        if (resume.changesAccepted()) {
          tree.acceptBreaches();
        }
      }
      case Event.RunStopped stop -> {
        lastStop = stop;
        resting = true;
        workedBefore = stop.worked();

        steps.suspendRunning();
      }
      case Event.StepStarted step -> steps.started(step, sequence);
      case Event.CallPostponed call -> steps.postponed(call);
      case Event.StepFinished step -> steps.finished(step.step(), step.status());
      case Event.CallStarted call -> {
        calls.started(call, sequence);
        tree.started(call, sequence);
        accounts.started(call);
      }
      case Event.CallFinished call -> {
        calls.finished(call, sequence);
        tree.finished(call, sequence);
        accounts.finished(call);
        questions.used(call.call());
        waits.finished(call);
      }
      case Event.Retired retired -> {
        calls.retired(retired, sequence);
        tree.retired(retired);
        questions.retired(retired);
        waits.retired(retired);
        deliverables.retired(retired);
      }
      case Event.ToolStarted(ToolCall call) -> tools.add(call, false, sequence);
      case Event.ToolFinished(ToolCall call) -> tools.add(call, true, sequence);
      case Event.CallKept kept -> calls.kept(kept, sequence);
      case Event.AttemptRejected rejected -> {
        calls.rejected(rejected, sequence);
        accounts.rejected(rejected);
      }
      case Event.WaitStarted(Wait wait) -> waits.started(wait, sequence);
      case Event.WaitWithdrawn(String step) -> waits.withdrawn(step);
      case Event.SignalDeclared declared -> waits.declared(declared);
      case Event.SignalReceived(Signal signal) -> waits.received(signal);
      case Event.QuestionAsked asked -> questions.asked(asked, sequence, entry.time());
      case Event.QuestionAnswered answered -> questions.answered(answered, entry.time());
      case Event.QuestionClosed closed -> questions.closed(closed);
      case Event.NoteAdded note -> notes.added(note, entry.time());
      case Event.NotesSeen seen -> notes.seen(seen);
      default -> deliverables.apply(entry);
    }
    // These may be written by the session that follows, and say nothing of how long the last ran.
    if (!(entry.event() instanceof Event.Retired || entry.event() instanceof Event.NoteAdded)) {
      updateTime = entry.time();
    }
  }

  private void beginSession(Instant time, Limits limits, Map<String, String> labels) {
    this.limits = limits;
    this.labels = labels;
    sessionStart = time;
    resting = false;
    steps.suspendRunning();
  }

  /** False for an event that only repeats what is known, as replaying a definition makes them. */
  public boolean isNews(Event event) {
    return switch (event) {
      case Event.StepStarted step -> steps.status(step.step()) != RunStatus.RUNNING;
      case Event.QuestionAnswered answered -> questions.awaitsReply(answered.question());
      case Event.QuestionClosed closed ->
          closed.cause() != Event.QuestionClosed.Cause.EXPIRED
              || questions.awaitsReply(closed.question());
      case Event.SignalDeclared(String name, JsonNode schema) ->
          !schema.equals(waits.schemas().get(name));
      case Event.SignalReceived(Signal signal) ->
          waits.signal(signal.name(), signal.key()).isEmpty();
      case Event.Retired retired -> !retired.calls().isEmpty();
      case Event.NoteAdded note -> !notes.has(note.number());
      default -> deliverables.isNews(event);
    };
  }

  /**
   * The run as it stands, with {@code unstopped} as its status if its last session has not ended.
   */
  public <O> RunResult<O> picture(Shape<O> output, RunStatus unstopped) {
    List<Failure> failures = lastStop == null ? List.of() : lastStop.failures();
    return picture(
        output,
        stop().orElse(new Event.RunStopped(unstopped, Optional.empty(), failures, worked())));
  }

  /** The run as it will stand after {@code stop}. */
  public <O> RunResult<O> picture(Shape<O> output, Event.RunStopped stop) {
    Event.RunStarted start = start();
    return new RunPicture<>(
        runId,
        start.workflow(),
        version,
        stop.status(),
        start.input(),
        output,
        stop.output(),
        // A note may arrive between the decision to stop and its record.
        notes.withUnseen(stop.status(), stop.failures()),
        stop.failures().stream().filter(steps::leftToScript).toList(),
        stop.status() == RunStatus.FAILED ? steps.resumeAt(stop.failures()) : Optional.empty(),
        questions.open(),
        // A run that is cancelled keeps its timers, for a resume.
        stop.status() == RunStatus.CANCELLED
                || stop.status() == RunStatus.FAILED
                || stop.status() == RunStatus.BLOCKED
            ? List.of()
            : waits.open().stream()
                .filter(entry -> entry.signal() == null)
                .map(WaitBook.Entry::waiting)
                .toList(),
        waits.signals(),
        questions.replies(),
        notes.notes(),
        deliverables.gates(),
        deliverables.artifacts(),
        accounts.agentCalls(),
        tools.all(),
        calls.taskValues(),
        accounts.rejections(),
        deliverables.messages(),
        deliverables.worktrees(),
        deliverables.confinement(),
        accounts.spend(),
        limits,
        labels,
        start.workspace().map(Path::of),
        deliverables.checkout().map(Path::of),
        destination(),
        deliverables.branches(),
        start.dryRun(),
        startTime,
        updateTime);
  }

  /** Whether a parked step has a reply, an expiry, a signal or its time to act on. */
  public boolean canGoOn(Instant now) {
    return questions.ready().stream()
            .anyMatch(entry -> steps.status(entry.question().step()) == RunStatus.WAITING)
        || waits.all().anyMatch(entry -> entry.arrival(now).isPresent());
  }

  /** The earliest end of a sleep or deadline of a question, which may have passed. */
  public Optional<Instant> nextTime() {
    return Stream.concat(
            waits.all().flatMap(entry -> entry.waiting().until().stream()),
            questions.open().stream().flatMap(question -> question.deadline().stream()))
        .min(Comparator.naturalOrder());
  }

  /** The first of what these parked calls wait for to have come, if any has. */
  public Optional<Arrival> arrival(Collection<String> calls, Instant now) {
    return calls.stream()
        .flatMap(
            call ->
                Stream.concat(
                    Stream.ofNullable(questions.of(call))
                        .filter(QuestionBook.Entry::ready)
                        .flatMap(entry -> entry.arrival(now).stream()),
                    Stream.ofNullable(waits.of(call))
                        .flatMap(entry -> entry.arrival(now).stream())))
        .min(Comparator.naturalOrder());
  }

  /** The same among all steps of a branch, with or without their {@code timers}. */
  public Optional<Arrival> arrivalWithin(Predicate<String> branch, Instant now, boolean timers) {
    return Stream.concat(
            questions
                .all()
                .filter(entry -> branch.test(entry.call()))
                .flatMap(entry -> entry.arrival(now).stream()),
            waits
                .all()
                .filter(entry -> branch.test(entry.waiting().step()))
                .filter(entry -> timers || entry.waiting().until().isEmpty())
                .flatMap(entry -> entry.arrival(now).stream()))
        .min(Comparator.naturalOrder());
  }

  /** Whether the workspace rules apply. A run without a workspace has nobody's files to guard. */
  public boolean guarded() {
    return start().workspace().isPresent() && !start().dryRun();
  }

  /** Whether it works in a private checkout. */
  public boolean isolated() {
    return guarded() && start().isolated();
  }

  public Destination destination() {
    return start().destination().orElse(Destination.TREE);
  }

  public String runId() {
    return runId;
  }

  public Event.RunStarted start() {
    return requireNonNull(started, "the run has not started");
  }

  /** The version of the workflow that last drove the run. */
  public String version() {
    return version;
  }

  /** How the last session ended, unless it is going on or has crashed. */
  public Optional<Event.RunStopped> stop() {
    return resting ? Optional.ofNullable(lastStop) : Optional.empty();
  }

  /** Whether only a resume that someone asks for can take it further. */
  public boolean ended() {
    return stop()
        .filter(stop -> stop.status() != RunStatus.WAITING && stop.status() != RunStatus.SUSPENDED)
        .isPresent();
  }

  public Optional<Event.RunStopped> lastStop() {
    return Optional.ofNullable(lastStop);
  }

  /** Working time up to the last event. */
  public Duration worked() {
    return resting ? workedBefore : workedAt(updateTime);
  }

  /** Working time, if the current session lasts until {@code now}. */
  public Duration workedAt(Instant now) {
    return resting || now.isBefore(sessionStart)
        ? workedBefore
        : workedBefore.plus(Duration.between(sessionStart, now));
  }

  public Instant startTime() {
    return startTime;
  }

  public long sequence() {
    return sequence;
  }

  public Limits limits() {
    return limits;
  }

  public Map<String, String> labels() {
    return labels;
  }

  public CallBook calls() {
    return calls;
  }

  public ToolBook tools() {
    return tools;
  }

  public StepBook steps() {
    return steps;
  }

  public QuestionBook questions() {
    return questions;
  }

  public NoteBook notes() {
    return notes;
  }

  public WaitBook waits() {
    return waits;
  }

  public TreeBook tree() {
    return tree;
  }

  public Accounts accounts() {
    return accounts;
  }

  public Deliverables deliverables() {
    return deliverables;
  }
}
