package io.agentworkbench.engine.internal.remote;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Prompts;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.internal.text.Labels;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Capability;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Has workers perform a run's effects. */
final class RemoteEffects implements Effects {
  private final RemoteExecution run;
  private final TurnScheduler scheduler;
  private final Registry.Entry workflow;
  private final Roster roster;
  private final boolean writes;
  private final String session;
  private final Set<String> presented = new HashSet<>();
  private long keys;
  private boolean releasing;

  RemoteEffects(
      RemoteExecution run,
      TurnScheduler scheduler,
      Registry.Entry workflow,
      Roster roster,
      boolean writes) {
    this.run = run;
    this.scheduler = scheduler;
    this.workflow = workflow;
    this.roster = roster;
    this.writes = writes;
    session = run.backend.uniqueId();
  }

  @Override
  public Ledger ledger() {
    return run.ledger;
  }

  @Override
  public <T> T read(Function<Ledger, T> reader) {
    return reader.apply(ledger());
  }

  @Override
  public void record(Event event) {
    run.record(event);
    // A loop of waits makes no call, and still adds to the cluster's history.
    if (event instanceof Event.WaitStarted && run.backend.historyIsLong()) {
      run.driver().drain();
    }
  }

  /** A cluster stores how a run got to a request before it acts on that. */
  @Override
  public void sync() {}

  @Override
  public String nextKey() {
    keys++;
    return ledger().runId() + "." + session + "." + keys;
  }

  @Override
  public void prepare(List<String> leftovers) {
    endLeftovers(leftovers);
    if (ledger().guarded() && !ledger().isolated()) {
      ask(Messages.CLAIM, ledger().runId(), writes);
    }
  }

  /**
   * A process that outlives its worker must not go on writing in the checkout, even if its call
   * never comes again. Without a checkout, there is no telling which worker to ask.
   */
  private void endLeftovers(List<String> lost) {
    if (ledger().guarded() && !lost.isEmpty()) {
      ask(Messages.END_LEFTOVERS, ledger().runId(), lost);
    }
  }

  /** Whether it is giving up the checkout, which a run that is started next would find taken. */
  boolean releasing() {
    return releasing;
  }

  /**
   * Lets another run write in the checkout. If its worker is gone, the claim lapses with this
   * workflow.
   */
  void release() {
    if (ledger().guarded() && !ledger().isolated() && writes) {
      releasing = true;
      try {
        ask(Messages.RELEASE, ledger().runId());
      } catch (WorkbenchException e) {
        LoggerFactory.getLogger(RemoteEffects.class)
            .warn("Run {} could not give up its checkout: {}", ledger().runId(), e.getMessage());
      }
      releasing = false;
    }
  }

  @Override
  public Tree snapshot(List<String> worktree, Optional<String> since, boolean byCommand) {
    return Messages.read(
        ask(Messages.SNAPSHOT, new Messages.Reading(ledger().runId(), worktree, since, byCommand)),
        Tree.class);
  }

  @Override
  public List<String> prompt(Call call, boolean redelivery) {
    return call.effect() instanceof Effect.Agent agent
        ? Prompts.parts(
            agent,
            agent.brief().skills(),
            !roster.capabilities(agent.route()).contains(Capability.SCHEMA),
            redelivery)
        : List.of();
  }

  @Override
  public Delivered deliver(Call call, String key, boolean redelivery, List<String> prompt) {
    Optional<String> runtime =
        call.effect() instanceof Effect.Agent agent ? agent.route().runtime() : Optional.empty();
    BooleanSupplier cancelled = scheduler.cancellation();
    Optional<JsonNode> receipt =
        run.backend.deliver(
            request(Messages.DELIVER, runtime, order(call, key, redelivery, prompt)),
            () ->
                cancelled.getAsBoolean()
                    || (call.effect() instanceof Effect.Agent agent
                        && ledger().notes().hasMoreThan(agent.notes())));
    if (run.backend.historyIsLong()) {
      run.driver().drain();
    }
    if (receipt.isPresent()) {
      Delivered delivered = take(receipt.get());
      // A cluster matches the requests of a replay by their order alone.
      delivered
          .result()
          .agent()
          .filter(agent -> !agent.id().equals(call.id()))
          .ifPresent(
              agent -> {
                throw new IllegalStateException(
                    "The history has the answer of "
                        + agent.id()
                        + " where this worker asks "
                        + call.id()
                        + ". Start a worker like the one that began the run.");
              });
      return delivered;
    }
    // The engine decides whether the call may be repeated.
    endLeftovers(List.of(key));
    return new Delivered(Performed.interrupted(), "");
  }

  @Override
  public void save(String step, Effect.Save report) {
    Messages.Order order =
        order(
            new Call(
                step, step, "", 0, List.of(), report, new Call.Terms(null, List.of(), false, null)),
            nextKey(),
            false,
            List.of());
    Optional<Failure> failure = take(ask(Messages.DELIVER, order)).result().failure();
    if (failure.isPresent()) {
      throw new WorkbenchException(failure.get().message());
    }
  }

  private Messages.Order order(Call call, String key, boolean redelivery, List<String> prompt) {
    Call.Terms terms = call.terms();
    return new Messages.Order(
        ledger().runId(),
        Registry.key(workflow.workflow().name(), workflow.workflow().version()),
        call.id(),
        call.step(),
        call.worktree(),
        key,
        redelivery,
        prompt,
        terms.produces(),
        terms.mayOmit(),
        Optional.ofNullable(terms.timeout()),
        List.copyOf(ledger().deliverables().delivered(call.step())),
        call.effect().kind(),
        EffectJson.write(call.effect(), workflow),
        Labels.given(ledger().labels()));
  }

  private JsonNode ask(String name, Object... arguments) {
    return run.backend.ask(request(name, Optional.empty(), arguments));
  }

  private Backend.Request request(String name, Optional<String> runtime, Object... arguments) {
    return new Backend.Request(
        name,
        Stream.of(arguments).map(Messages::write).toList(),
        runtime,
        Optional.ofNullable(ledger().labels().get(Messages.CHECKOUT_LABEL)));
  }

  private Delivered take(JsonNode message) {
    Messages.Receipt receipt = Messages.read(message, Messages.Receipt.class);
    receipt.events().forEach(entry -> record(RunEvent.fromJson("", entry).event()));
    return receipt.delivered();
  }

  @Override
  public void present(Question question) {
    if (presented.add(question.id()) && question.deadline().isPresent()) {
      Runnable expire =
          () -> {
            record(new Event.QuestionClosed(question.id(), Event.QuestionClosed.Cause.EXPIRED));
            run.driver().wake();
          };
      Duration left = Duration.between(scheduler.now(), question.deadline().get());
      if (left.isPositive()) {
        scheduler.schedule(left, expire);
      } else {
        expire.run();
      }
    }
  }

  @Override
  public void wake() {
    run.driver().wake();
  }

  /** A waiting run costs a cluster nothing, so it stays until its reply. */
  @Override
  public boolean rest(BooleanSupplier ready) {
    release();
    return scheduler.until(ready);
  }
}
