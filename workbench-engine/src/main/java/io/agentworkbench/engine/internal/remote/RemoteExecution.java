package io.agentworkbench.engine.internal.remote;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.internal.interpreter.Driver;
import io.agentworkbench.engine.internal.interpreter.NoteRules;
import io.agentworkbench.engine.internal.interpreter.Preflight;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.engine.internal.interpreter.SessionEvents;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Signal;
import io.agentworkbench.spi.Capability;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Hosts the engine's driver on a back end. */
final class RemoteExecution extends RunRecord implements Backend.Execution {
  final Backend backend;
  private final Registry registry;
  private @Nullable Driver driver;
  private BooleanSupplier releasing = () -> false;
  private Optional<Workflow<?, ?>> workflow = Optional.empty();
  private boolean cancelled;

  RemoteExecution(String runId, Backend backend, Registry registry) {
    super(runId);
    this.backend = backend;
    this.registry = registry;
  }

  @Override
  public Optional<Backend.Opening> drive(
      Backend.Opening opening, Map<String, String> runtimeQueues, IntUnaryOperator agents) {
    Event.RunStarted asked =
        opening.events().getLast() instanceof Event.RunStarted start ? start : ledger.start();
    String key = Registry.key(asked.workflow(), asked.version());
    Messages.WorkerFacts worker = describe(Optional.empty());
    Roster roster = roster(worker.roster(), runtimeQueues);
    Registry.Entry entry = definition(key, opening.definition(), worker);

    List<Event> events = opening.events();
    Limits limits;
    if (events.getLast() instanceof Event.RunResumed resumed) {
      limits = resumed.limits();
    } else {
      limits = opening.ownLimits() ? asked.limits() : worker.limits();
      Map<String, String> labels = new TreeMap<>(asked.labels());
      labels.put(Messages.DEFINITION_LABEL, opening.definition());
      worker.checkout().ifPresent(checkout -> labels.put(Messages.CHECKOUT_LABEL, checkout));
      events =
          List.of(
              new Event.RunStarted(
                  asked.workflow(),
                  asked.version(),
                  asked.input(),
                  worker.workspace(),
                  limits,
                  labels,
                  false,
                  asked.isolated(),
                  asked.destination()));
    }
    boolean writes = Preflight.check(entry.workflow(), roster, limits);
    List<DefinitionException.Problem> refused =
        worker.refused().map(all -> all.get(key)).orElse(List.of());
    if (!refused.isEmpty()) {
      throw new DefinitionException(asked.workflow(), refused);
    }
    events.forEach(this::record);
    workflow = Optional.of(entry.workflow());
    SignalRules.declarations(entry.workflow()).forEach(this::record);

    TurnScheduler scheduler = new TurnScheduler(backend, agents.applyAsInt(worker.concurrency()));
    RemoteEffects effects = new RemoteEffects(this, scheduler, entry, roster, writes);
    Driver started = new Driver(scheduler, effects, roster, entry.workflow());
    driver = started;
    releasing = effects::releasing;
    if (cancelled) {
      started.interrupt(Driver.Reason.CANCEL);
    }
    started.start(started::drive).join();
    if (ledger.stop().orElseThrow().status() == RunStatus.SUSPENDED) {
      return Optional.of(
          new Backend.Opening(opening.definition(), List.of(SessionEvents.goingOn(ledger)), true));
    }
    effects.release();
    return Optional.empty();
  }

  private Messages.WorkerFacts describe(Optional<String> runtime) {
    return Messages.read(
        backend.ask(new Backend.Request(Messages.DESCRIBE, List.of(), runtime, Optional.empty())),
        Messages.WorkerFacts.class);
  }

  /** What the run's workers have, with the runtimes of other queues added. */
  private Roster roster(Roster own, Map<String, String> runtimeQueues) {
    Map<String, Roster.RuntimeFacts> runtimes = new TreeMap<>(own.runtimes());
    new TreeMap<>(runtimeQueues)
        .forEach(
            (runtime, queue) -> {
              Roster.RuntimeFacts facts =
                  describe(Optional.of(runtime)).roster().runtimes().get(runtime);
              if (facts == null) {
                throw new WorkbenchException(
                    "the workers of the task queue '%s' have no runtime '%s'. Add it to them, or name another queue."
                        .formatted(queue, runtime));
              }
              runtimes.put(runtime, facts);
            });
    // No worker has been chosen when a prompt is written, so skills are always inlined.
    runtimes.replaceAll(
        (name, facts) ->
            new Roster.RuntimeFacts(
                Sets.difference(facts.capabilities(), Set.of(Capability.SKILLS)),
                facts.family(),
                facts.priced()));
    return new Roster(own.defaultRuntime(), runtimes, own.roles(), own.tools(), own.toolFacts());
  }

  private Registry.Entry definition(String key, String digest, Messages.WorkerFacts worker) {
    if (!digest.equals(worker.definitions().get(key))) {
      throw new WorkbenchException(
          worker.definitions().containsKey(key)
              ? "the workers have another definition of %s. Give the changed workflow a new version, and register it on them."
                  .formatted(key)
              : "the workers do not have the workflow %s. Register it on them; they have %s."
                  .formatted(key, worker.definitions().keySet()));
    }
    Registry.Entry entry = registry.get(key);
    if (!entry.digest().equals(digest)) {
      // The facts above may come from the history. This is no refusal, so the run waits.
      throw new IllegalStateException(
          "This worker has another definition of "
              + key
              + " than its run began with. Restore that one, and give the edit a new version.");
    }
    return entry;
  }

  void record(Event event) {
    if (ledger.isNews(event)) {
      add(new RunEvent(ledger.runId(), ledger.sequence() + 1, backend.now(), event));
    }
  }

  Driver driver() {
    return requireNonNull(driver);
  }

  @Override
  public boolean accepted() {
    return driver != null;
  }

  @Override
  public boolean resting() {
    return driver != null
        && ledger.stop().filter(stop -> stop.status() == RunStatus.WAITING).isPresent()
        && !releasing.getAsBoolean()
        && !cancelled
        && // A query may not read the clock. A timer that has fired since has led to an event.
        !ledger.canGoOn(events().getLast().time());
  }

  @Override
  public void answer(String questionId, Reply reply) {
    requireTakes(questionId, reply, backend.now());
    record(new Event.QuestionAnswered(questionId, reply));
    driver().wake();
  }

  @Override
  public int steer(String by, String text) {
    Event.NoteAdded note = NoteRules.steering(ledger, by, text);
    record(note);
    return note.number();
  }

  @Override
  public boolean signal(String name, JsonNode value, String key) {
    Signal signal = new Signal(name, key, value, backend.now());
    if (!SignalRules.admits(ledger, signal, workflow)) {
      return false;
    }
    record(new Event.SignalReceived(signal));
    driver().wake();
    return true;
  }

  @Override
  public void cancel() {
    cancelled = true;
    if (driver != null) {
      driver.interrupt(Driver.Reason.CANCEL);
    }
  }
}
