package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** How an effect ended, before the workspace is checked and the end is recorded. */
public record Performed(
    Event.Ending ending, JsonNode value, Optional<Failure> failure, Optional<AgentCall> agent) {
  private static final String RETRY_AFTER = "retryAfter";
  private static final String THROWN = "thrown";

  public static Performed value(Object value) {
    return new Performed(
        Event.Ending.SETTLED, Json.tree(value), Optional.empty(), Optional.empty());
  }

  public static Performed failed(Failure failure) {
    return new Performed(
        Event.Ending.SETTLED, NullNode.getInstance(), Optional.of(failure), Optional.empty());
  }

  /**
   * An agent's call that is to be made again, after the wait that its service asked for, if any.
   */
  public static Performed faulted(Failure fault, AgentCall agent, Optional<Duration> retryAfter) {
    return new Performed(
        Event.Ending.FAULTED,
        retryAfter
            .map(wait -> Json.tree(Map.of(RETRY_AFTER, wait.toString())))
            .orElse(NullNode.getInstance()),
        Optional.of(fault),
        Optional.of(agent));
  }

  /** The wait that the service asked for with this fault. */
  public static Optional<Duration> retryAfter(Event.CallFinished call) {
    return Optional.ofNullable(call.value().path(RETRY_AFTER).textValue()).map(Duration::parse);
  }

  /** A task's failure, with the classes that its exception and the causes of that belong to. */
  public static Performed threw(Failure failure, Throwable thrown) {
    // Causes may form a circle.
    List<String> types =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(20)
            .flatMap(
                cause ->
                    Stream.<Class<?>>iterate(
                        cause.getClass(), type -> type != Object.class, Class::getSuperclass))
            .map(Class::getName)
            .distinct()
            .toList();
    return new Performed(
        Event.Ending.SETTLED,
        Json.tree(Map.of(THROWN, types)),
        Optional.of(failure),
        Optional.empty());
  }

  List<String> thrown() {
    return value.path(THROWN).valueStream().map(JsonNode::asText).toList();
  }

  public static Performed interrupted() {
    return interrupted(Optional.empty());
  }

  public static Performed interrupted(Optional<AgentCall> agent) {
    return new Performed(Event.Ending.INTERRUPTED, NullNode.getInstance(), Optional.empty(), agent);
  }

  /** The same call, settled as a failure after all. */
  public Performed failedWith(Failure cause) {
    return new Performed(Event.Ending.SETTLED, value, Optional.of(cause), agent);
  }
}
