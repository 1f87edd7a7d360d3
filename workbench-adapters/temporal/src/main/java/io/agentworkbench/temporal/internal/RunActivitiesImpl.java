package io.agentworkbench.temporal.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Preflight;
import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.interpreter.Stop;
import io.agentworkbench.engine.internal.local.Engine;
import io.agentworkbench.engine.internal.local.VirtualScheduler;
import io.agentworkbench.engine.internal.perform.Delivery;
import io.agentworkbench.engine.internal.perform.Performer;
import io.agentworkbench.engine.internal.perform.Services;
import io.agentworkbench.engine.internal.perform.Workplaces;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.temporal.activity.Activity;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.ActivityCompletionFailureException;
import java.time.Duration;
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
import java.util.function.Supplier;

/** Carries out calls with the engine's own performer, sending heartbeats meanwhile. */
public final class RunActivitiesImpl implements RunActivities {
  public static final Duration HEARTBEAT = Duration.ofMillis(500);

  private final Cluster cluster;
  private final Engine engine;
  private final Services services;
  private final Registry registry;
  private final Optional<Checkout> checkout;
  private final Set<Scheduler.Fiber> running = ConcurrentHashMap.newKeySet();
  private final Cache<String, Workplaces> places = CacheBuilder.newBuilder().softValues().build();
  private final Map<String, List<DefinitionException.Problem>> refused = new TreeMap<>();
  private volatile boolean stopping;

  public RunActivitiesImpl(
      Cluster cluster, Engine engine, Registry registry, Optional<Checkout> checkout) {
    this.cluster = cluster;
    this.engine = engine;
    this.registry = registry;
    this.checkout = checkout;
    Services own = engine.services();
    services =
        new Services(
            own.runtimes(),
            own.tools(),
            own.toolPolicy(),
            own.commands(),
            own.actions(),
            cluster.artifacts(),
            own.clock(),
            own.roster());
    for (String key : registry.digests().keySet()) {
      refused.put(key, Preflight.refused(registry.get(key).workflow(), own.roster(), own::refusal));
    }
    refused.values().removeIf(List::isEmpty);
  }

  @Override
  public Wire.WorkerFacts describe() {
    return new Wire.WorkerFacts(
        services.roster(),
        engine.limits(),
        engine.scheduler().concurrency(),
        checkout.map(tree -> tree.root().toString()),
        checkout.map(Checkout::id),
        registry.digests(),
        Optional.of(refused));
  }

  @Override
  public boolean claim(String runId, boolean writes) {
    Workplaces own = places(runId);
    return attend(
        () -> {
          if (writes) {
            checkout.orElseThrow().claim(runId);
          }
          own.prepare(List.of());
          return true;
        });
  }

  @Override
  public boolean release(String runId) {
    return checkout.orElseThrow().release(runId);
  }

  @Override
  public boolean endLeftovers(String runId, List<String> keys) {
    return attend(
        () -> {
          keys.forEach(key -> ProcessGroup.endLeftovers(key, cluster.runFolder(runId)));
          return true;
        });
  }

  @Override
  public Effects.Tree snapshot(Wire.Reading reading) {
    Workplaces own = places(reading.runId());
    return attend(() -> own.snapshot(reading.worktree(), reading.since()));
  }

  @Override
  public Wire.Receipt deliver(Wire.Order order) {
    Call call =
        new Call(
            order.call(),
            order.step(),
            "",
            0,
            order.worktree(),
            EffectJson.read(order, registry),
            new Call.Terms(null, order.produces(), order.mayOmit(), order.timeout().orElse(null)));
    OrderScene scene =
        new OrderScene(order, places(order.runId()), cluster, new ConcurrentLinkedQueue<>());
    Delivery delivery = new Delivery(call, order.key(), order.redelivery(), scene, services);
    List<Scheduler.Slots> slots =
        call.effect() instanceof Effect.Agent agent
            ? engine.scheduler().agentSlots(agent.route().runtime().orElseThrow())
            : List.of();
    Performed result =
        attend(
            () -> {
              if (order.redelivery()) {
                scene.places().prepare(List.of(order.key()));
              }
              try {
                Scheduler.Slots.acquireAll(slots);
              } catch (Stop cancelled) {
                return Performed.interrupted();
              }
              Runnable outer = VirtualScheduler.onCancel(delivery::abort);
              try {
                return new Performer(services, false).perform(delivery, order.prompt());
              } finally {
                VirtualScheduler.onCancel(outer);
                Scheduler.Slots.releaseAll(slots);
              }
            });
    return new Wire.Receipt(
        new Effects.Delivered(result, delivery.stderr()), Wire.events(scene.events()));
  }

  /** Kept by Temporal's execution, since the id of a deleted run may be used again. */
  private Workplaces places(String runId) {
    return places
        .asMap()
        .computeIfAbsent(
            Activity.getExecutionContext().getInfo().getWorkflowRunId(),
            execution ->
                new Workplaces(
                    checkout.map(Checkout::root),
                    false,
                    () -> cluster.runFolder(runId),
                    engine.outputPaths()));
  }

  /** Cuts all calls short, also those that were taken and have yet to begin. */
  public void abortAll() {
    stopping = true;
    running.forEach(Scheduler.Fiber::cancel);
  }

  /**
   * A cancelled activity still returns normally, so that an answer that came in time is not lost.
   */
  private <T> T attend(Supplier<T> work) {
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
          beat(fiber);
        } catch (ExecutionException e) {
          throw Activity.wrap(requireNonNull(e.getCause()));
        }
      }
    } finally {
      running.remove(fiber);
    }
  }

  private static void beat(Scheduler.Fiber fiber) {
    try {
      Activity.getExecutionContext().heartbeat(true);
    } catch (ActivityCompletionFailureException serverUnreachable) {
      // The call goes on. If the server gives it up meanwhile, a later heartbeat says so.
    } catch (ActivityCompletionException cancelledOrGivenUp) {
      fiber.cancel();
    }
  }
}
