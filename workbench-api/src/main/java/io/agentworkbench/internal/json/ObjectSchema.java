package io.agentworkbench.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An answer's schema in the form that providers take: an object at the root, and no dialect. Any
 * other root becomes the property "value", and its answer is taken out again.
 */
public record ObjectSchema(ObjectNode schema, boolean wrapped) {
  private static final List<String> DEFINITIONS = List.of("$defs", "definitions");
  private static final Set<String> STRICT_KEYWORDS =
      Set.of(
          "type",
          "properties",
          "required",
          "additionalProperties",
          "items",
          "enum",
          "anyOf",
          "description",
          "title",
          "$defs",
          "$ref");

  public static ObjectSchema of(JsonNode original) {
    ObjectNode schema = original instanceof ObjectNode object ? object.deepCopy() : Json.object();
    schema.remove(List.of("$schema", "$id"));
    if (schema.path("type").asText().equals("object")
        && Stream.of("anyOf", "oneOf", "allOf").noneMatch(schema::has)) {
      return new ObjectSchema(schema, false);
    }
    moveReferences(schema);
    ObjectNode wrapper = Json.object().put("type", "object").put("additionalProperties", false);
    DEFINITIONS.stream().filter(schema::has).forEach(key -> wrapper.set(key, schema.remove(key)));
    wrapper.putObject("properties").set("value", schema);
    wrapper.putArray("required").add("value");
    return new ObjectSchema(wrapper, true);
  }

  /** The answer in what the model sent. A missing wrapper is for the engine's check to judge. */
  public JsonNode unwrap(JsonNode sent) {
    return wrapped && sent.has("value") ? sent.path("value") : sent;
  }

  /** Whether OpenAI's strict mode takes it. It refuses the whole request otherwise. */
  public boolean strict() {
    return strict(schema);
  }

  private static boolean strict(JsonNode schema) {
    JsonNode properties = schema.path("properties");
    String type = schema.path("type").toString();
    boolean closed =
        !schema.path("additionalProperties").asBoolean(true)
            && schema.has("properties")
            && schema.path("required").size() == properties.size();
    return schema.propertyStream().allMatch(entry -> STRICT_KEYWORDS.contains(entry.getKey()))
        && (schema.has("$ref") ? schema.size() == 1 : schema.has("type") || schema.has("anyOf"))
        && (!type.contains("object") || closed)
        && (!type.contains("array") || strict(schema.path("items")))
        && Stream.of(properties, schema.path("anyOf"), schema.path("$defs"))
            .flatMap(JsonNode::valueStream)
            .allMatch(ObjectSchema::strict);
  }

  private static void moveReferences(JsonNode node) {
    String target = node.path("$ref").asText();
    if (node instanceof ObjectNode object
        && (target.equals("#") || target.startsWith("#/"))
        && DEFINITIONS.stream().noneMatch(key -> target.startsWith("#/" + key + "/"))) {
      object.put("$ref", "#/properties/value" + target.substring(1));
    }
    node.forEach(ObjectSchema::moveReferences);
  }
}
