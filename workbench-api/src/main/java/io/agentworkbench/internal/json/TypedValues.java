package io.agentworkbench.internal.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Locale;
import java.util.Optional;

/** Values as a person reads and types them, in a terminal or a chat. */
public final class TypedValues {
  private TypedValues() {}

  /** A list of texts as a list, and other data as JSON. */
  public static String readable(JsonNode value) {
    return value.isArray() && !value.isEmpty() && value.valueStream().allMatch(JsonNode::isTextual)
        ? value
            .valueStream()
            .map(item -> "- " + item.textValue().lines().collect(joining("\n  ")))
            .collect(joining("\n"))
        : Json.text(value);
  }

  /** Text where the schema wants text; otherwise JSON, with yes and no for a truth value. */
  public static JsonNode read(Optional<JsonNode> wanted, String typed) {
    JsonNode text = TextNode.valueOf(typed);
    JsonNode schema = wanted.orElse(null);
    if (schema == null || allows(schema, "string") || contains(schema.path("enum"), text)) {
      return text;
    }
    String word = typed.strip().toLowerCase(Locale.ROOT);
    if (allows(schema, "boolean") && word.matches("y|yes|true|是|n|no|false|否")) {
      return JsonNodeFactory.instance.booleanNode(word.matches("y|yes|true|是"));
    }
    try {
      return Json.read(typed);
    } catch (JsonProcessingException notJson) {
      return text;
    }
  }

  /** What to type, unless any text will do. */
  public static Optional<String> form(JsonNode schema) {
    if (schema.path("enum").isArray()) {
      return Optional.of(
          "one of: " + schema.path("enum").valueStream().map(Json::text).collect(joining(", ")));
    }
    if (allows(schema, "boolean")) {
      return Optional.of("yes or no");
    }
    if (allows(schema, "integer") || allows(schema, "number")) {
      return Optional.of("a number");
    }
    return allows(schema, "string") || schema.isEmpty()
        ? Optional.empty()
        : Optional.of("JSON that fits " + schema);
  }

  private static boolean allows(JsonNode schema, String type) {
    JsonNode name = TextNode.valueOf(type);
    return schema.path("type").equals(name) || contains(schema.path("type"), name);
  }

  private static boolean contains(JsonNode array, JsonNode value) {
    return array.valueStream().anyMatch(value::equals);
  }
}
