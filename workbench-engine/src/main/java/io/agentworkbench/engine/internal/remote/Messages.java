package io.agentworkbench.engine.internal.remote;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.StepKind;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.internal.json.EventJson;
import io.agentworkbench.run.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a run and its workers send one another. It is all in clusters' histories, so a name here
 * never changes, and a new component must be one that may be absent.
 */
final class Messages {
  static final String DEFINITION_LABEL = "temporal.definition";
  static final String CHECKOUT_LABEL = "temporal.checkout";

  static final String DESCRIBE = "WorkbenchDescribe";
  static final String CLAIM = "WorkbenchClaim";
  static final String RELEASE = "WorkbenchRelease";
  static final String END_LEFTOVERS = "WorkbenchEndLeftovers";
  static final String SNAPSHOT = "WorkbenchSnapshot";
  static final String DELIVER = "WorkbenchDeliver";

  private Messages() {}

  /**
   * What a worker has. {@code definitions} holds the digest of each workflow, by name and version.
   */
  record WorkerFacts(
      Roster roster,
      Limits limits,
      int concurrency,
      Optional<String> workspace,
      Optional<String> checkout,
      Map<String, String> definitions,
      Optional<Map<String, List<DefinitionException.Problem>>> refused) {}

  /** A request to read a workspace. */
  record Reading(String runId, List<String> worktree, Optional<String> since, boolean byCommand) {}

  /**
   * A call to carry out.
   *
   * @param workflow its name and version
   * @param delivered the promised files that earlier calls of the step have produced
   */
  record Order(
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
      JsonNode effect,
      @JsonProperty(defaultValue = "{}") Map<String, String> labels) {}

  /**
   * A task, with its action as a number that {@link Registry} gives; -1 for a host's tool. An
   * inline task's input is as {@link TypedValues} writes it.
   */
  record Task(
      String name,
      int action,
      JsonNode input,
      Optional<JsonNode> schema,
      boolean repeatable,
      boolean check) {}

  /** An agent's call of a tool, whose action is numbered as a task's. */
  record Tool(String tool, int action, JsonNode input, boolean onlyAsks) {}

  /** An artifact. Binary content travels apart, since JSON would turn it into text. */
  record File(String path, JsonNode content, boolean binary, boolean inWorkspace) {}

  /** How a call ended, and the events that it made meanwhile. */
  record Receipt(Effects.Delivered delivered, List<JsonNode> events) {}

  static JsonNode write(Object message) {
    return EventJson.MAPPER.valueToTree(message);
  }

  static <T> T read(JsonNode message, Class<T> type) {
    return EventJson.MAPPER.convertValue(message, type);
  }
}
