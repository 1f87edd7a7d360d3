package io.agentworkbench.engine.internal.local;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.Driver;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.perform.Delivery;
import io.agentworkbench.engine.internal.perform.Performer;
import io.agentworkbench.engine.internal.perform.Scene;
import io.agentworkbench.engine.internal.perform.Services;
import io.agentworkbench.engine.internal.perform.SharedByTools;
import io.agentworkbench.engine.internal.perform.Workplaces;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.run.AgentText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Performs a run's effects in this process, and records them in its journal. */
final class LocalEffects implements Effects, Scene {
  private final RunLog log;
  private final Services services;
  private final Caps caps;
  private final Performer performer;
  private final Workplaces places;
  private final Replies replies;
  private final Scheduler scheduler;
  private final Map<String, Function<ToolRequest, Optional<ToolResult>>> toolServers =
      new ConcurrentHashMap<>();
  private final Map<String, ToolDesk> desks = new ConcurrentHashMap<>();
  private final SharedByTools sharedByTools = new SharedByTools();

  // Keys also mark processes, so they must differ between stores that both have a "run-1".
  private final String session = Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36);
  private final AtomicLong keys = new AtomicLong();
  private final AtomicInteger inFlight = new AtomicInteger();

  /** The agent calls at work that only an interruption can bring a note. */
  private final Map<Delivery, Effect.Agent> unreachable = new ConcurrentHashMap<>();

  LocalEffects(RunLog log, Engine engine, Replies replies) {
    Event.RunStarted run = log.ledger.start();
    this.log = log;
    this.replies = replies;
    scheduler = engine.scheduler();
    services = engine.services(run.dryRun());
    caps = engine.caps();
    performer = new Performer(services, run.dryRun());
    places = engine.places(log.ledger);
  }

  Driver driver(Scheduler scheduler, @Nullable Workflow<?, ?> workflow) {
    return new Driver(scheduler, this, services.roster(), workflow);
  }

  @Override
  public Ledger ledger() {
    return log.ledger;
  }

  @Override
  public <T> T read(Function<Ledger, T> reader) {
    return log.read(reader);
  }

  @Override
  public void record(Event event) {
    if (event instanceof Event.RunStopped) {
      places.pause();
    }
    if (!ledger().start().dryRun()) {
      caps.observe(event);
    }
    log.lease.ifPresent(lease -> Ties.check(lease, event, services, places));
    log.record(event);
  }

  @Override
  public void sync() {
    log.sync();
  }

  /**
   * Where each sync is a round trip, a task's result shares the commit of what follows it: the
   * start of the next call, a question or the run's stop. Only pure functions see it sooner. That
   * does not hold beside a script, which is a call in flight, or with a workspace to read and tidy.
   */
  @Override
  public void syncResult(Call call) {
    if (log.lease.isEmpty()
        || !(call.effect() instanceof Effect.Task)
        || ledger().guarded()
        || hasCallsInFlight()) {
      sync();
    }
  }

  @Override
  public String nextKey() {
    return runId() + "." + session + "." + keys.incrementAndGet();
  }

  @Override
  public void prepare(List<String> leftovers) {
    if (!ledger().tools().all().isEmpty()) {
      // What tools shared belongs to no unfinished call.
      ProcessGroup.endAbandoned(places.runFolder());
    }
    places.prepare(leftovers);
  }

  /** Called once the run has stopped. */
  void rest() {
    places.rest();
  }

  @Override
  public Tree snapshot(List<String> worktree, Optional<String> since, boolean byCommand) {
    return places.snapshot(worktree, since, byCommand);
  }

  @Override
  public Optional<String> capped(Route route, Supplier<Optional<String>> unpriced) {
    if (!caps.any() || ledger().start().dryRun()) {
      return Optional.empty();
    }
    Optional<String> refusal = caps.refusal(labels(), route, unpriced, services.clock().now());
    if (refusal.isEmpty() || log.lease.isEmpty()) {
      return refusal;
    }
    // A query gives up on a shared store that is down, which must fail no run. This waits for it.
    sync();
    return caps.refusal(labels(), route, unpriced, services.clock().now());
  }

  @Override
  public List<String> prompt(Call call, boolean redelivery) {
    return performer.prompt(call, redelivery, places);
  }

  @Override
  public Delivered deliver(Call call, String key, boolean redelivery, List<String> prompt) {
    if (log.lease.isPresent() && call.effect() instanceof Effect.Run) {
      // A script that is replayed each time has no record of its start to sync.
      sync();
    }
    Delivery delivery = new Delivery(call, key, redelivery, this, services);
    Runnable outer = VirtualScheduler.onCancel(delivery::abort);
    inFlight.incrementAndGet();
    try {
      watchForNotes(call, delivery);
      return new Delivered(
          toolServers.containsKey(call.id())
              ? withTools(call, delivery, prompt)
              : performer.perform(delivery, prompt),
          delivery.stderr());
    } finally {
      inFlight.decrementAndGet();
      unreachable.remove(delivery);
      VirtualScheduler.onCancel(outer);
    }
  }

  boolean hasCallsInFlight() {
    return inFlight.get() > 0;
  }

  private void watchForNotes(Call call, Delivery delivery) {
    if (call.effect() instanceof Effect.Agent agent
        && !services.roster().capabilities(agent.route()).contains(Capability.NOTES)) {
      unreachable.put(delivery, agent);
      // One may have come since its prompt was written.
      interruptIfBehind(delivery, agent);
    }
  }

  /** Records notes, and interrupts the calls that must be made again to get them. */
  void take(List<Event.NoteAdded> notes) {
    if (!notes.isEmpty()) {
      notes.forEach(log::record);
      unreachable.forEach(this::interruptIfBehind);
    }
  }

  private void interruptIfBehind(Delivery delivery, Effect.Agent agent) {
    if (ledger().notes().hasMoreThan(agent.notes())) {
      delivery.abort();
    }
  }

  private Performed withTools(Call call, Delivery delivery, List<String> prompt) {
    ToolDesk desk = new ToolDesk(scheduler, requireNonNull(toolServers.get(call.id())));
    desks.put(call.id(), desk);
    try {
      return desk.during(delivery, () -> performer.perform(delivery, prompt));
    } finally {
      desks.remove(call.id());
    }
  }

  @Override
  public List<Event.NoteAdded> notes() {
    return ledger().notes().all();
  }

  @Override
  public Runnable serveTools(String call, Function<ToolRequest, Optional<ToolResult>> server) {
    toolServers.put(call, server);
    return () -> toolServers.remove(call);
  }

  @Override
  public Optional<ToolResult> callTool(Call call, ToolRequest request) throws InterruptedException {
    ToolDesk desk = desks.get(call.id());
    return desk == null ? Optional.empty() : desk.call(request);
  }

  @Override
  public SharedByTools sharedByTools() {
    return sharedByTools;
  }

  @Override
  public void endTools(String step) {
    sharedByTools.close(step);
  }

  /** A status that the journal cannot take must not reach a report either. */
  @Override
  public void save(String step, Effect.Save report) throws IOException {
    if (log.lease.isPresent()) {
      log.flushUnlessClosed();
    }
    if (log.failure().isEmpty()) {
      performer.save(this, step, List.of(), report);
    }
  }

  @Override
  public void present(Question question) {
    replies.present(question);
  }

  @Override
  public void wake() {
    replies.changed();
  }

  @Override
  public boolean rest(BooleanSupplier ready) {
    return replies.await(ready);
  }

  @Override
  public String runId() {
    return ledger().runId();
  }

  @Override
  public Map<String, String> labels() {
    return ledger().labels();
  }

  @Override
  public boolean wantsText() {
    return log.wantsText;
  }

  @Override
  public void text(AgentText text) {
    log.text(text);
  }

  @Override
  public Workplaces places() {
    return places;
  }

  @Override
  public boolean delivered(String step, String path) {
    return ledger().deliverables().delivered(step).contains(path);
  }

  @Override
  public RunResult<?> picture() {
    return log.read(ledger -> ledger.picture(Shape.json(), RunStatus.RUNNING));
  }

  @Override
  public String ask(Call call, String question) throws InterruptedException {
    return replies.askNow(call, question);
  }
}
