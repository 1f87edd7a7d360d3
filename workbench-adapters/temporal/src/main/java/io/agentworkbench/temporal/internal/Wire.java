package io.agentworkbench.temporal.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.StepKind;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What clients, workflows and activities send one another. It is all in Temporal's histories. */
public final class Wire {
  /** Half of the 2,000 pending activities at which Temporal stalls a workflow. */
  public static final int MOST_PENDING = 1_000;

  public static final String DEFINITION_LABEL = "temporal.definition";
  static final String CHECKOUT_LABEL = "temporal.checkout";

  private Wire() {}

  /** A client's settings for one run. A concurrency of 0 takes the worker's. */
  public record Tuning(
      Map<String, String> runtimeQueues,
      int concurrency,
      Duration heartbeatTimeout,
      Duration checkoutTimeout,
      int historyLimit) {}

  /**
   * The argument of one execution: a new run, or an old one's events and those that reopen it.
   *
   * @param ownLimits false if a new run is to take the worker's limits
   */
  public record Submission(
      String definition,
      Tuning tuning,
      Optional<Event.RunStarted> start,
      boolean ownLimits,
      List<JsonNode> history,
      List<JsonNode> opening,
      boolean cancelled) {}

  /**
   * Some of a run's events.
   *
   * @param accepted whether this execution has begun to drive the run
   * @param busy whether the run is at work, or about to be
   * @param refusal why this execution could not take the run
   */
  public record Page(
      List<JsonNode> events,
      boolean more,
      boolean accepted,
      boolean busy,
      List<DefinitionException.Problem> refusal) {}

  /**
   * What a worker has. {@code definitions} holds the digest of each workflow, by name and version.
   */
  public record WorkerFacts(
      Roster roster,
      Limits limits,
      int concurrency,
      Optional<String> workspace,
      Optional<String> checkout,
      Map<String, String> definitions,
      Optional<Map<String, List<DefinitionException.Problem>>> refused) {}

  /** A request to read a workspace. */
  public record Reading(String runId, List<String> worktree, Optional<String> since) {}

  /**
   * A call to carry out.
   *
   * @param workflow its name and version
   * @param delivered the promised files that earlier calls of the step have produced
   */
  public record Order(
      String runId,
      String workflow,
      String call,
      String step,
      List<String> worktree,
      String key,
      boolean redelivery,
      List<String> prompt,
      List<String> produces,
      boolean mayOmit,
      Optional<Duration> timeout,
      List<String> delivered,
      StepKind kind,
      JsonNode effect) {}

  /** A task, with its action as a number that {@link Registry} gives; -1 for a host's tool. */
  public record Task(
      String name,
      int action,
      JsonNode input,
      Optional<JsonNode> schema,
      boolean repeatable,
      boolean check) {}

  /** An artifact. Binary content travels apart, since JSON would turn it into text. */
  public record File(String path, JsonNode content, boolean binary, boolean inWorkspace) {}

  /** How a call ended, and the events that it made meanwhile. */
  public record Receipt(Effects.Delivered delivered, List<JsonNode> events) {}

  public static String agentQueue(String taskQueue) {
    return taskQueue + "@agents";
  }

  public static String checkoutQueue(String taskQueue, String checkout) {
    return taskQueue + "@" + checkout;
  }

  public static List<JsonNode> entries(List<RunEvent> entries) {
    return entries.stream().<JsonNode>map(RunEvent::toJson).toList();
  }

  /** Events that have no place in a journal yet. */
  public static List<JsonNode> events(Collection<Event> events) {
    return entries(
        events.stream().map(event -> new RunEvent("", 0, Instant.EPOCH, event)).toList());
  }

  static List<RunEvent> read(String runId, List<JsonNode> entries) {
    return entries.stream().map(entry -> RunEvent.fromJson(runId, entry)).toList();
  }
}
