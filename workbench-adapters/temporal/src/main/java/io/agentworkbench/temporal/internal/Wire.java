package io.agentworkbench.temporal.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What clients and workflows send one another. It is all in Temporal's histories. */
public final class Wire {
  /** Half of the 2,000 pending activities at which Temporal stalls a workflow. */
  public static final int MOST_PENDING = 1_000;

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
      boolean cancelled) {
    public static Submission of(
        Backend.Opening opening, Tuning tuning, List<RunEvent> history, boolean cancelled) {
      Optional<Event.RunStarted> start =
          opening.events().getLast() instanceof Event.RunStarted first
              ? Optional.of(first)
              : Optional.empty();
      List<RunEvent> reopening =
          start.isPresent()
              ? List.of()
              : opening.events().stream()
                  .map(event -> new RunEvent("", 0, Instant.EPOCH, event))
                  .toList();
      return new Submission(
          opening.definition(),
          tuning,
          start,
          opening.ownLimits(),
          entries(history),
          entries(reopening),
          cancelled);
    }

    Backend.Opening toOpening() {
      return new Backend.Opening(
          definition,
          start
              .map(List::<Event>of)
              .orElseGet(() -> read("", opening).stream().map(RunEvent::event).toList()),
          ownLimits);
    }
  }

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

  /** Whether a signal was the first with its key, and why it was refused, if it was. */
  public record Receipt(boolean first, String refusal) {}

  public static String agentQueue(String taskQueue) {
    return taskQueue + "@agents";
  }

  public static String checkoutQueue(String taskQueue, String checkout) {
    return taskQueue + "@" + checkout;
  }

  static List<JsonNode> entries(List<RunEvent> entries) {
    return entries.stream().<JsonNode>map(RunEvent::toJson).toList();
  }

  static List<RunEvent> read(String runId, List<JsonNode> entries) {
    return entries.stream().map(entry -> RunEvent.fromJson(runId, entry)).toList();
  }
}
