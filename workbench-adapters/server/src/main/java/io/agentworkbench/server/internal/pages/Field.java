package io.agentworkbench.server.internal.pages;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.templates.report.internal.Formats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A part of a JSON Schema as a field of a form, or as a group of fields.
 *
 * @param name its position, since a property's name may be anything
 * @param wanted whether its group needs it
 * @param members those of a group, by their properties' names
 */
record Field(
    String name,
    String label,
    JsonNode schema,
    Kind kind,
    boolean wanted,
    boolean nullable,
    Map<String, Field> members) {
  private static final int DEEPEST = 3;

  enum Kind {
    GROUP,
    CHOICE,
    SWITCH,
    NUMBER,
    TEXT,
    LINES,
    JSON,
    /** Text, unless it is a JSON object or list. */
    ANYTHING
  }

  static Field of(JsonNode schema, String label) {
    return of(schema, schema, "v", label, true, 0);
  }

  private static Field of(
      JsonNode whole, JsonNode given, String name, String label, boolean wanted, int depth) {
    List<JsonNode> forms =
        given.has("anyOf") ? given.get("anyOf").valueStream().toList() : List.of(given);
    List<JsonNode> real = forms.stream().filter(it -> !types(it).equals(List.of("null"))).toList();
    JsonNode schema = real.size() == 1 ? resolved(whole, real.getFirst(), given) : given;
    boolean nullable = real.size() < forms.size() || types(schema).contains("null");
    Kind kind = kind(schema, wanted, depth);
    Map<String, Field> members = new LinkedHashMap<>();
    if (kind == Kind.GROUP) {
      for (Map.Entry<String, JsonNode> member : schema.path("properties").properties()) {
        String key = member.getKey();
        boolean needed = schema.path("required").valueStream().anyMatch(new TextNode(key)::equals);
        String title = member.getValue().path("title").asText(words(key));
        String place = name + "." + members.size();
        members.put(key, of(whole, member.getValue(), place, title, needed, depth + 1));
      }
    }
    return new Field(name, label, schema, kind, wanted, nullable, members);
  }

  /** The schema that it refers to, with the description of the place that refers to it. */
  private static JsonNode resolved(JsonNode whole, JsonNode schema, JsonNode place) {
    String reference = schema.path("$ref").asText();
    JsonNode target = reference.startsWith("#/") ? whole.at(reference.substring(1)) : schema;
    return target instanceof ObjectNode object && place.has("description")
        ? object.deepCopy().set("description", place.get("description"))
        : target;
  }

  private static List<String> types(JsonNode schema) {
    JsonNode type = schema.path("type");
    return (type.isArray() ? type.valueStream() : Stream.of(type).filter(JsonNode::isTextual))
        .map(JsonNode::asText)
        .toList();
  }

  private static Kind kind(JsonNode schema, boolean wanted, int depth) {
    if (schema.path("enum").isArray()) {
      return Kind.CHOICE;
    }
    List<String> types = types(schema).stream().filter(type -> !type.equals("null")).toList();
    boolean closed = !schema.path("additionalProperties").asBoolean(true);
    boolean group = depth < DEEPEST && (schema.has("properties") || closed);
    return switch (types.size() == 1 ? types.getFirst() : "") {
      case "string" -> Kind.TEXT;
      case "integer", "number" -> Kind.NUMBER;
      // A box that is left empty cannot say "no" where that is not the default.
      case "boolean" -> wanted || schema.path("default").asBoolean() ? Kind.CHOICE : Kind.SWITCH;
      case "array" ->
          types(schema.path("items")).equals(List.of("string")) ? Kind.LINES : Kind.JSON;
      case "object" -> group ? Kind.GROUP : Kind.JSON;
      default -> group ? Kind.GROUP : Kind.ANYTHING;
    };
  }

  /** "reviewPlan" and "review_plan" are "Review plan". */
  private static String words(String key) {
    String spaced = key.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[_-]", " ").strip();
    return spaced.isEmpty() ? key : Formats.capital(spaced.toLowerCase(Locale.ROOT));
  }

  boolean needsTyping() {
    return wanted && !nullable && kind != Kind.LINES;
  }

  boolean isWhole() {
    return types(schema).contains("integer");
  }

  List<JsonNode> choices() {
    return schema.has("enum")
        ? schema.get("enum").valueStream().filter(it -> !it.isNull()).toList()
        : List.of(BooleanNode.TRUE, BooleanNode.FALSE);
  }
}
