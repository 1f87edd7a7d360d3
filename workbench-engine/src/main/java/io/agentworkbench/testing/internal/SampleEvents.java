package io.agentworkbench.testing.internal;

import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The events that matter to a store's index, for filling one without an engine. */
public final class SampleEvents {
  private SampleEvents() {}

  /** A journal with one event a second. */
  public static List<RunEvent> numbered(String runId, Instant start, List<Event> events) {
    return IntStream.range(0, events.size())
        .mapToObj(i -> new RunEvent(runId, i + 1L, start.plusSeconds(i), events.get(i)))
        .toList();
  }

  public static Event started(String workflow, Map<String, String> labels) {
    return new Event.RunStarted(
        workflow,
        "1",
        NullNode.instance,
        Optional.empty(),
        Limits.defaults(),
        labels,
        false,
        false,
        Optional.empty());
  }

  public static Event resumed(String workflow, Map<String, String> labels) {
    return new Event.RunResumed(
        workflow, Limits.defaults(), labels, List.of(), false, Optional.empty());
  }

  public static Event stopped(RunStatus status) {
    return new Event.RunStopped(status, Optional.empty(), List.of(), Duration.ZERO);
  }

  public static Event asked(String runId, String id) {
    return new Event.QuestionAsked(
        "ask-" + id,
        new Question(
            runId,
            id,
            "ask",
            true,
            "Well?",
            Map.of(),
            Optional.empty(),
            "digest",
            Optional.empty(),
            Optional.empty()));
  }

  /** The end of an agent's call. */
  public static Event used(Usage usage) {
    AgentCall call =
        new AgentCall(
            "work@1",
            "work",
            Optional.empty(),
            Route.any(),
            Optional.empty(),
            Optional.empty(),
            false,
            Optional.empty(),
            usage,
            List.of(),
            List.of());
    return new Event.CallFinished(
        call.id(),
        call.step(),
        "fingerprint",
        0,
        Event.Ending.SETTLED,
        NullNode.instance,
        Optional.empty(),
        Optional.of(call),
        "",
        Optional.empty(),
        Optional.empty());
  }
}
