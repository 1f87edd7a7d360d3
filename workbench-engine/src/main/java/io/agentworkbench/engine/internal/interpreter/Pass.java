package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.QuestionBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.ledger.WaitBook;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.Definition;
import io.agentworkbench.internal.graph.Graph;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One walk through a workflow from its top, reusing what the ledger holds. A run takes a new pass
 * whenever it is resumed or an answer lets it go on.
 */
final class Pass {
  /**
   * How a pass ended.
   *
   * @param waits the calls whose replies, signals or times it waits for
   * @param again whether an approval lapsed or the user's tree was merged in, so that another pass
   *     should follow at once
   */
  record End(
      RunStatus status,
      Optional<JsonNode> output,
      List<Failure> failures,
      List<String> waits,
      boolean again) {}

  private static final Pattern OUR_CLASS =
      Pattern.compile("io\\.agentworkbench\\.(internal\\.dsl|engine\\.internal\\.interpreter)\\.");

  private volatile @Nullable Graph walked;

  final Scheduler scheduler;
  final Effects effects;
  final Recorder recorder;
  final Timers timers;
  final Ledger ledger;
  final Roster roster;
  final Limits limits;
  final Budget budget;
  final Outages outages = new Outages();
  final LongOutputs outputs = new LongOutputs();
  final Unjudged unjudged = new Unjudged();
  final UnknownEffects unknown = new UnknownEffects();
  final Set<String> gates = ConcurrentHashMap.newKeySet();
  final Set<String> lapsed = ConcurrentHashMap.newKeySet();
  final Map<String, Report> reports = new ConcurrentHashMap<>();
  final Set<Runnable> wakers = ConcurrentHashMap.newKeySet();

  private final Map<Roster.Part, Roster.Casting> castings = new ConcurrentHashMap<>();
  private final List<Failure> breaches;
  private final AtomicBoolean halted = new AtomicBoolean();
  private final Set<Scheduler.Pause> pauses = ConcurrentHashMap.newKeySet();
  private final Set<String> reused = ConcurrentHashMap.newKeySet();
  private final Supplier<NavigableSet<String>> recorded;
  private volatile boolean previewing;
  private volatile @Nullable RecordMatching keeping;

  /** Begins a pass. No call of the run may be in flight. */
  Pass(Scheduler scheduler, Effects effects, Recorder recorder, Roster roster, Timers timers) {
    this.timers = timers;
    this.scheduler = scheduler;
    this.effects = effects;
    this.recorder = recorder;
    this.roster = roster;
    ledger = effects.ledger();
    recorded = Suppliers.memoize(ledger.calls()::ids);
    limits = ledger.limits();
    budget = new Budget(ledger);
    breaches = ledger.tree().breaches();
    halted.set(!breaches.isEmpty());
  }

  /** Takes the run as far as it can go. */
  End run(Workflow<?, ?> workflow) {
    Strand strand = new Strand(0, false);
    List<Stop> stops = new ArrayList<>();
    Optional<JsonNode> output = Optional.empty();
    try {
      output = Optional.of(walk(workflow, strand));
    } catch (Stop stop) {
      stops.add(stop);
    }
    breaches.forEach(breach -> stops.add(Stop.of(breach)));
    if (stops.isEmpty()) {
      passOver(List.of());
      strand.tolerated.addAll(unjudged.failures());
      strand.tolerated.addAll(unknown.failures(ledger));
      return new End(RunStatus.COMPLETED, output, List.copyOf(strand.tolerated), List.of(), false);
    }
    Stop stop = Stop.merge(stops);
    if (stop.kind == Stop.Kind.FAILED || stop.kind == Stop.Kind.BLOCKED) {
      strand.tolerated.addAll(unknown.failures(ledger));
    }
    if (stop.kind != Stop.Kind.HALTED && stop.kind != Stop.Kind.CANCELLED) {
      passOver(stop.waits);
    }
    return new End(
        stop.status(),
        Optional.empty(),
        Stream.concat(stop.failures.stream().distinct(), strand.tolerated.stream()).toList(),
        stop.waits,
        !lapsed.isEmpty());
  }

  /** Walks without doing anything. */
  void preview(Workflow<?, ?> workflow) {
    previewing = true;
    try {
      walk(workflow, new Strand(0, true));
    } catch (Stop expected) {
      // Where the walk stops is where new work would begin.
    }
  }

  /** Like {@link #preview}, but lets records stand for requests that have changed. */
  RecordMatching.Plan keep(Workflow<?, ?> workflow) {
    RecordMatching walk = new RecordMatching(ledger.calls());
    keeping = walk;
    preview(workflow);
    return walk.plan(reused);
  }

  @Nullable RecordMatching keeping() {
    return keeping;
  }

  private JsonNode walk(Workflow<?, ?> workflow, Strand strand) {
    Graph graph = Definition.graphOf(workflow);
    walked = graph;
    Object input = guard("", () -> workflow.input().fromJson(ledger.start().input()));
    Object value =
        new Interpreter(this, strand, Env.root(graph), null).run(graph.root(), "", input, null);
    unjudged.requireNoneMisread(strand, "");
    unjudged.requireApproved(strand, true);
    JsonNode result =
        guard(
            "",
            () -> {
              JsonNode output = Json.tree(value);
              Schemas.requireFit(workflow.output(), output, "The workflow's output");
              return output;
            });
    if (ledger.isolated() && !DeliverySteps.in(graph.root())) {
      new Interpreter(this, strand, Env.root(DeliverySteps.ENDING), null)
          .run(DeliverySteps.ENDING.root(), "", input, null);
    }
    return result;
  }

  /** Drops the gates, questions and waits of earlier passes that this one did not come by. */
  private void passOver(List<String> waits) {
    effects.record(
        new Event.Retired(
            ledger.deliverables().gates().stream()
                .map(GateResult::step)
                .filter(gate -> !gates.contains(gate))
                .toList(),
            Event.Retired.Cause.PASSED_OVER));
    Set<String> asked = Set.copyOf(waits);
    for (WaitBook.Entry entry : ledger.waits().open()) {
      if (!asked.contains(entry.waiting().step())) {
        WaitSteps.withdraw(this, entry.waiting().step());
      }
    }
    for (QuestionBook.Entry entry : ledger.questions().ready()) {
      // Its reply is kept for when the run gets there again, but is no reason to go on now.
      if (!asked.contains(entry.call())
          && ledger.steps().status(entry.question().step()) == RunStatus.WAITING) {
        effects.record(new Event.StepFinished(entry.question().step(), RunStatus.SUSPENDED));
      }
    }
    for (QuestionBook.Entry entry : ledger.questions().waiting()) {
      if (!asked.contains(entry.call())) {
        effects.record(
            new Event.QuestionClosed(entry.question().id(), Event.QuestionClosed.Cause.WITHDRAWN));
      }
    }
  }

  /** Keeps any further call from starting, and gives whether that is news. */
  boolean halt() {
    boolean first = !halted.getAndSet(true);
    pauses.forEach(Scheduler.Pause::end);
    return first;
  }

  /** Waits that long, unless the run halts meanwhile. */
  void pause(Duration duration) {
    Scheduler.Pause pause = scheduler.pause(duration);
    pauses.add(pause);
    try {
      if (halted.get()) {
        pause.end();
      }
      pause.await();
    } finally {
      pauses.remove(pause);
    }
    checkGoingOn();
  }

  /** The calls whose records a preview could use. */
  Set<String> reused() {
    return reused;
  }

  /** The latest report of each path that the pass came by. */
  List<Report> reports() {
    return List.copyOf(new TreeMap<>(reports).values());
  }

  /**
   * The stop that a failure leads to. One that halts the run also keeps any further call from
   * starting.
   */
  Stop stop(Failure failure) {
    Stop stop = Stop.of(failure);
    // A spent limit is one fact, however many items run into it.
    return stop.kind == Stop.Kind.HALTED && !halt() && failure.kind() == Failure.Kind.LIMIT
        ? haltedElsewhere()
        : stop;
  }

  /** Remembered, since telling a model's family takes a dozen patterns. */
  Roster.Casting casting(Roster.Part part) {
    Roster.Casting known = castings.get(part);
    return known != null ? known : castings.computeIfAbsent(part, roster::cast);
  }

  void checkGoingOn() {
    scheduler.checkCancelled();
    if (halted.get()) {
      throw haltedElsewhere();
    }
  }

  /** An interrupted call that a preview comes by is not lost: the run takes it up. */
  void cameBy(String call) {
    CallBook.Entry entry = previewing && keeping == null ? ledger.calls().get(call) : null;
    if (entry != null && !entry.settled()) {
      reused.add(call);
    }
  }

  void reused(String call) {
    if (previewing) {
      reused.add(call);
    }
  }

  /**
   * Marks a script's own calls as reused, since a preview does not run its code. If it was edited
   * before it finished, nobody can tell which it will make again.
   */
  void reusedWithin(String step, boolean finished, String fingerprint) {
    CallBook.Entry earlier = previewing ? ledger.calls().get(step) : null;
    if (previewing
        && (keeping == null
            || finished
            || (earlier != null && earlier.fingerprint().equals(fingerprint)))) {
      Stream.concat(
              ledger.calls().lost(Set.of()).stream(), ledger.calls().interruptedWork().stream())
          .filter(call -> StepPaths.within(call, step))
          .forEach(reused::add);
    }
  }

  /** Marks the calls whose ids begin so as reused. */
  void reusedWithin(String prefix) {
    if (previewing) {
      reused.addAll(recorded.get().subSet(prefix, prefix + Character.MAX_VALUE));
    }
  }

  /** Runs a function of the definition, and makes whatever it throws the step's failure. */
  <T> T guard(String step, Supplier<T> function) {
    try {
      return function.get();
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      // Checked ones too, which Kotlin and Lombok let through any function.
      throw stop(
          Texts.failure(
              step,
              Failure.Kind.DEFINITION,
              "a function of the definition threw ",
              withoutOurFrames(e)));
    }
  }

  /**
   * Such a failure is found anew in each pass, and may be passed on to an agent. So its text must
   * not depend on how the engine got there.
   */
  private static Throwable withoutOurFrames(Throwable thrown) {
    for (Throwable cause : Throwables.getCausalChain(thrown)) {
      cause.setStackTrace(
          Arrays.stream(cause.getStackTrace())
              .takeWhile(frame -> !OUR_CLASS.matcher(frame.getClassName()).lookingAt())
              .toArray(StackTraceElement[]::new));
    }
    return thrown;
  }

  private static Stop haltedElsewhere() {
    return new Stop(Stop.Kind.HALTED, List.of(), List.of());
  }

  /** The definition that is being walked. */
  Graph graph() {
    return Objects.requireNonNull(walked);
  }
}
