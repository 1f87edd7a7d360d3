package io.agentworkbench.engine.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentResult;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Reads an agent's raw answer as the value that its step wants. */
public final class Answers {

  private Answers() {}

  /** Whether the step wants prose, and so sends no schema. */
  public static boolean isText(Shape<?> shape) {
    return shape.type().hasRawClass(String.class);
  }

  /**
   * The form in which an answer is journalled: its text and, if the runtime gave one, its output.
   */
  public static JsonNode raw(AgentResult result) {
    ObjectNode raw = Json.MAPPER.createObjectNode().put("text", result.text());
    result.output().ifPresent(output -> raw.set("output", output.deepCopy()));
    return raw;
  }

  /** The answer as a person or another agent would read it. */
  public static String text(JsonNode raw) {
    return raw.has("output") ? Json.text(raw.get("output")) : raw.path("text").asText();
  }

  /**
   * The validated value.
   *
   * @throws IllegalArgumentException with the errors to send back to the agent
   */
  public static Object read(Shape<?> shape, JsonNode raw) {
    return read(shape, raw, () -> true);
  }

  /** The same, asking before it looks for the value in prose. */
  public static Object read(Shape<?> shape, JsonNode raw, BooleanSupplier searchesProse) {
    if (isText(shape)) {
      return text(raw);
    }
    Schemas.Compiled schema = Schemas.of(shape);
    JsonNode value =
        raw.has("output")
            ? raw.get("output")
            : TextAnswer.value(raw.path("text").asText(), schema, searchesProse);
    List<String> errors = schema.errors(value);
    if (!errors.isEmpty()) {
      throw new IllegalArgumentException(String.join("\n", errors));
    }
    return shape.fromJson(value);
  }
}
