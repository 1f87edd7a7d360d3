package io.agentworkbench.engine.internal.remote;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.StepKind;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Preflight;
import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.interpreter.Stop;
import io.agentworkbench.engine.internal.local.Engine;
import io.agentworkbench.engine.internal.local.ListenerFeed;
import io.agentworkbench.engine.internal.local.VirtualScheduler;
import io.agentworkbench.engine.internal.perform.Delivery;
import io.agentworkbench.engine.internal.perform.Performer;
import io.agentworkbench.engine.internal.perform.Services;
import io.agentworkbench.engine.internal.perform.Workplaces;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.engine.internal.workspace.SharedTree;
import io.agentworkbench.run.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Carries out calls with the engine's own performer, sending heartbeats meanwhile. */
public final class RemoteWorker implements Backend.Worker {
  private static final Duration HEARTBEAT = Duration.ofMillis(500);

  private final Backend.Cluster cluster;
  private final Engine engine;
  private final Services services;
  private final Registry registry;
  private final Optional<SharedTree> checkout;
  private final Set<Scheduler.Fiber> running = ConcurrentHashMap.newKeySet();
  private final Cache<String, Workplaces> places = CacheBuilder.newBuilder().softValues().build();
  private final Map<String, List<DefinitionException.Problem>> refused = new TreeMap<>();
  private volatile boolean stopping;

  public RemoteWorker(Engine engine, Backend.Cluster cluster) {
    this.cluster = cluster;
    this.engine = engine;
    registry = new Registry(engine.registered());
    checkout = engine.workspace().map(root -> SharedTree.of(root, cluster));
    checkout.ifPresent(SharedTree::dropVoidClaim);
    Services own = engine.services();
    services =
        new Services(
            own.runtimes(),
            own.tools(),
            own.toolPolicy(),
            own.commands(),
            own.sandboxing(),
            own.actions(),
            cluster.artifacts(),
            own.clock(),
            own.prices(),
            own.roster());
    for (String key : registry.digests().keySet()) {
      refused.put(key, Preflight.refused(registry.get(key).workflow(), own.roster(), own::refusal));
    }
    refused.values().removeIf(List::isEmpty);
  }

  @Override
  public Backend.Execution execution(String runId, Backend backend) {
    return new RemoteExecution(runId, backend, registry);
  }

  @Override
  public int concurrency() {
    return engine.scheduler().concurrency();
  }

  @Override
  public Optional<String> checkout() {
    return checkout.map(SharedTree::id);
  }

  @Override
  public JsonNode serve(
      String execution, String name, List<JsonNode> arguments, BooleanSupplier wanted) {
    if (name.equals(Messages.DESCRIBE)) {
      return Messages.write(
          new Messages.WorkerFacts(
              services.roster(),
              engine.limits(),
              concurrency(),
              checkout.map(tree -> tree.root().toString()),
              checkout(),
              registry.digests(),
              Optional.of(refused)));
    }
    JsonNode first = arguments.getFirst();
    String runId = (first.isObject() ? first.path("runId") : first).asText();
    Workplaces own = places(execution, runId);
    return Messages.write(
        attend(
            wanted,
            () ->
                switch (name) {
                  case Messages.CLAIM -> {
                    if (arguments.getLast().asBoolean()) {
                      checkout.orElseThrow().claim(runId);
                    }
                    own.prepare(List.of());
                    yield true;
                  }
                  case Messages.RELEASE -> checkout.orElseThrow().release(runId);
                  case Messages.END_LEFTOVERS -> {
                    arguments
                        .getLast()
                        .forEach(key -> ProcessGroup.endLeftovers(key.asText(), own.runFolder()));
                    yield true;
                  }
                  case Messages.SNAPSHOT -> {
                    Messages.Reading reading = Messages.read(first, Messages.Reading.class);
                    yield own.snapshot(reading.worktree(), reading.since(), reading.byCommand());
                  }
                  case Messages.DELIVER -> deliver(Messages.read(first, Messages.Order.class), own);
                  default ->
                      throw new IllegalStateException(
                          "This worker does not know the request "
                              + name
                              + ". Upgrade all workers of its task queue.");
                }));
  }

  private Messages.Receipt deliver(Messages.Order order, Workplaces own) {
    Call call =
        new Call(
            order.call(),
            order.step(),
            "",
            0,
            order.worktree(),
            EffectJson.read(order, registry),
            new Call.Terms(null, order.produces(), order.mayOmit(), order.timeout().orElse(null)));
    List<ListenerFeed> feeds =
        order.kind() == StepKind.AGENT
            ? ListenerFeed.ofText(engine, order.runId(), order.step())
            : List.of();
    OrderScene scene = new OrderScene(order, own, cluster, new ConcurrentLinkedQueue<>(), feeds);
    Delivery delivery = new Delivery(call, order.key(), order.redelivery(), scene, services);
    List<Scheduler.Slots> slots =
        call.effect() instanceof Effect.Agent agent
            ? engine.scheduler().agentSlots(agent.route().runtime().orElseThrow())
            : List.of();
    Performed result;
    try {
      if (order.redelivery()) {
        own.prepare(List.of(order.key()));
      }
      result = own.betweenPauses(() -> perform(delivery, order.prompt(), slots));
    } finally {
      feeds.forEach(ListenerFeed::close);
    }
    return new Messages.Receipt(
        new Effects.Delivered(result, delivery.stderr()),
        scene.events().stream()
            .<JsonNode>map(event -> new RunEvent("", 0, Instant.EPOCH, event).toJson())
            .toList());
  }

  private Performed perform(Delivery delivery, List<String> prompt, List<Scheduler.Slots> slots) {
    try {
      Scheduler.Slots.acquireAll(slots);
    } catch (Stop cancelled) {
      return Performed.interrupted();
    }
    Runnable outer = VirtualScheduler.onCancel(delivery::abort);
    try {
      Performer performer = new Performer(services, false);
      return performer.perform(delivery, performer.withRules(delivery, prompt));
    } finally {
      VirtualScheduler.onCancel(outer);
      Scheduler.Slots.releaseAll(slots);
    }
  }

  /** Kept by execution, since the id of a deleted run may be used again. */
  private Workplaces places(String execution, String runId) {
    return places
        .asMap()
        .computeIfAbsent(
            execution,
            absent ->
                new Workplaces(
                    runId,
                    checkout.map(SharedTree::root),
                    Workplaces.Mode.AS_FOUND,
                    () -> cluster.folders().make(runId),
                    engine.outputPaths(),
                    engine.setup()));
  }

  @Override
  public void abortAll() {
    stopping = true;
    running.forEach(Scheduler.Fiber::cancel);
  }

  /**
   * Work that is cut short still returns normally, so that an answer that came in time is not lost.
   */
  private <T> T attend(BooleanSupplier wanted, Supplier<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Scheduler.Fiber fiber =
        engine
            .scheduler()
            .fork(
                () -> {
                  try {
                    result.complete(work.get());
                  } catch (RuntimeException | Error e) {
                    result.completeExceptionally(e);
                  }
                });
    running.add(fiber);
    if (stopping) {
      fiber.cancel();
    }
    try {
      while (true) {
        try {
          return Uninterruptibles.getUninterruptibly(result, HEARTBEAT);
        } catch (TimeoutException stillRunning) {
          if (!wanted.getAsBoolean()) {
            fiber.cancel();
          }
        } catch (ExecutionException e) {
          Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
          throw new IllegalStateException(e);
        }
      }
    } finally {
      running.remove(fiber);
    }
  }
}
