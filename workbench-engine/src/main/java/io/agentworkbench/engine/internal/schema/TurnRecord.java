package io.agentworkbench.engine.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.ToolRequest;
import java.util.List;
import java.util.Optional;

/**
 * What the record of an agent's call holds besides its text, if it asked for tools and did not
 * answer.
 *
 * @param deferred whether its agent runs on by itself, and was told to stop and wait
 */
public record TurnRecord(List<ToolRequest> requests, Optional<String> state, boolean deferred) {
  private static final String KEY = "turn";
  private static final Shape<TurnRecord> SHAPE = Shape.of(TurnRecord.class);

  /** The turn in a call's recorded value, unless that is an answer. */
  public static Optional<TurnRecord> in(JsonNode raw) {
    return raw.has(KEY) ? Optional.of(SHAPE.fromJson(raw.get(KEY))) : Optional.empty();
  }

  /** The value to record. */
  public JsonNode raw(String text) {
    return Json.object().put("text", text).set(KEY, Json.tree(this));
  }
}
