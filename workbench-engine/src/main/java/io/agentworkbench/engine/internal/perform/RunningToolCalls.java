package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.spi.ToolSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.ReentrantLock;

/** The calls of Java tools that an agent makes while it runs. They are served one at a time. */
final class RunningToolCalls {
  private static final String WAIT =
      "This call has not been made yet: it has to wait, perhaps for a person's approval. Do not repeat it or work around it."
          + " End your turn now, with any answer. You will then be told its result, and can go on.";

  private static final String CUT_SHORT =
      "This call was cut short, and may or may not have taken effect.";

  /** How many more calls an agent may make once it has been told to stop, before it is stopped. */
  private static final int PATIENCE = 10;

  private final Delivery delivery;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<ToolRequest> deferred = new CopyOnWriteArrayList<>();

  /**
   * The results of earlier turns that it has not asked for again, as one does that starts afresh.
   */
  private final List<ToolResult> earlier = new ArrayList<>();

  private final Set<String> readOnly = new HashSet<>();

  /** The results to come of the calls with effects that are under way, by fingerprint. */
  private final Map<String, CompletableFuture<ToolResult>> inFlight = new ConcurrentHashMap<>();

  private int unheeded;

  RunningToolCalls(Delivery delivery, Effect.Agent agent) {
    this.delivery = delivery;
    agent.brief().tools().turns().forEach(turn -> earlier.addAll(turn.content().results()));
    agent.brief().tools().specs().stream()
        .filter(ToolSpec::readOnly)
        .forEach(spec -> readOnly.add(spec.name()));
  }

  /** The requests that are left for the run to serve once the call has ended. */
  List<ToolRequest> deferred() {
    return List.copyOf(deferred);
  }

  ToolResult call(ToolRequest given) throws InterruptedException {
    ToolRequest request =
        new ToolRequest(given.id(), given.tool(), delivery.masked(given.arguments()));
    if (readOnly.contains(request.tool())) {
      return serve(request);
    }
    String wanted = Fingerprint.of(request.tool(), request.arguments());
    CompletableFuture<ToolResult> own = new CompletableFuture<>();
    CompletableFuture<ToolResult> first = inFlight.putIfAbsent(wanted, own);
    if (first != null) {
      return share(first, request);
    }
    ToolResult result = new ToolResult(request, CUT_SHORT, true);
    try {
      result = serve(request);
      return result;
    } finally {
      // In this order, since an agent that has seen the result and calls again means it.
      inFlight.remove(wanted);
      own.complete(result);
    }
  }

  /** An agent that asks for the same thing twice at once has seen neither result. */
  private static ToolResult share(CompletableFuture<ToolResult> first, ToolRequest request)
      throws InterruptedException {
    try {
      ToolResult result = first.get();
      return new ToolResult(request, result.text(), result.error(), !result.error());
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  private ToolResult serve(ToolRequest request) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      if (!deferred.isEmpty() && ++unheeded > PATIENCE) {
        delivery.abort();
      }
      if (delivery.over()) {
        return new ToolResult(request, "The call that had this tool has ended.", true);
      }
      Optional<ToolResult> known = recall(request);
      if (known.isPresent()) {
        return known.get();
      }
      // What it does next may rest on the call that waits, which may yet be refused.
      if (!deferred.isEmpty() && !readOnly.contains(request.tool())) {
        return new ToolResult(
            request,
            "This call was not made, as an earlier one is still waiting. End your turn now.",
            true);
      }
      return delivery
          .scene
          .callTool(delivery.call, request)
          .orElseGet(
              () -> {
                deferred.add(request);
                return new ToolResult(request, WAIT, true);
              });
    } finally {
      lock.unlock();
    }
  }

  private Optional<ToolResult> recall(ToolRequest request) {
    String wanted = Fingerprint.of(request.tool(), request.arguments());
    Optional<ToolResult> found =
        earlier.stream()
            .filter(
                result ->
                    Fingerprint.of(result.request().tool(), result.request().arguments())
                        .equals(wanted))
            .findFirst();
    found.ifPresent(earlier::remove);
    return found.map(
        result ->
            new ToolResult(
                request,
                result.text(),
                result.error(),
                !result.error() && !readOnly.contains(request.tool())));
  }
}
