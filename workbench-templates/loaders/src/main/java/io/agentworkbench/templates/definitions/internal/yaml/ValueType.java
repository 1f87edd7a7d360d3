package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The type of a value, as the JSON Schema that it is known to satisfy. */
public record ValueType(JsonNode schema) {
  public static final ValueType ANY = new ValueType(Json.object());
  public static final ValueType STRING = named("string");
  static final ValueType INTEGER = named("integer");
  static final ValueType NUMBER = named("number");
  static final ValueType BOOLEAN = named("boolean");
  static final ValueType NOTHING = named("null");

  private static final int MAX_PARTS = 2_000;
  private static final Map<String, ValueType> WORDS =
      Map.of(
          "string", STRING, "integer", INTEGER, "number", NUMBER, "boolean", BOOLEAN, "any", ANY);

  /** Reads {@code string}, {@code low | high}, {@code [TYPE]} or {@code {field: TYPE}}. */
  public static ValueType read(YamlNode node) {
    if (node.isMapping()) {
      Map<String, ValueType> fields = new LinkedHashMap<>();
      node.entries().forEach((name, field) -> fields.put(name, read(node.require(name))));
      return fields(fields);
    }
    if (node.isList()) {
      if (node.items().size() == 1) {
        return listOf(read(node.items().getFirst()));
      }
      node.problem(
          "a list type names the one type of its items: [string]. For a choice write a | b.");
      return ANY;
    }
    String word = node.text().orElse("any").strip();
    if (word.contains("|")) {
      return choice(
          Stream.of(word.split("\\|")).map(String::strip).filter(s -> !s.isEmpty()).toList(), node);
    }
    if (!WORDS.containsKey(word)) {
      node.problem(
          "'%s' is not a type. %s A list is [string], a choice a | b, an object {field: string}."
              .formatted(word, Spelling.hint(word, WORDS.keySet())));
    }
    return WORDS.getOrDefault(word, ANY);
  }

  private static ValueType choice(List<String> choices, YamlNode node) {
    if (choices.isEmpty()) {
      node.problem("a choice needs its words: a | b.");
    } else if (choices.contains("null") && choices.stream().anyMatch(WORDS::containsKey)) {
      node.problem(
          "a | b is a choice of words, not of types, and no value is optional. Use one type, or any.");
    }
    return choice(choices);
  }

  public static ValueType choice(List<String> choices) {
    ObjectNode schema = schema("string");
    ArrayNode values = schema.putArray("enum");
    choices.stream().distinct().forEach(values::add);
    return new ValueType(schema);
  }

  public static ValueType listOf(ValueType items) {
    return new ValueType(schema("array").set("items", items.schema));
  }

  /** An object with exactly these fields, in the map's order. */
  public static ValueType fields(Map<String, ValueType> fields) {
    ObjectNode schema = schema("object");
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = schema.putArray("required");
    fields.forEach(
        (name, type) -> {
          properties.set(name, type.schema);
          required.add(name);
        });
    return new ValueType(schema.put("additionalProperties", false));
  }

  /** What is known of a workflow's input or output. */
  public static ValueType of(Shape<?> shape) {
    return shape.type().hasRawClass(String.class)
        ? STRING
        : shape.schema().map(ValueType::new).orElse(ANY);
  }

  /** The type of a scalar. */
  static ValueType of(JsonNode value) {
    return switch (value.getNodeType()) {
      case STRING -> STRING;
      case BOOLEAN -> BOOLEAN;
      case NUMBER -> isWhole(value) ? INTEGER : NUMBER;
      case NULL -> NOTHING;
      default -> ANY;
    };
  }

  /** The type that covers values of all these types. */
  static ValueType common(Collection<ValueType> types) {
    return types.stream()
        .findFirst()
        .filter(first -> types.stream().allMatch(first::equals))
        .orElse(ANY);
  }

  /**
   * This type, unless it is too large. Values that are built from one another can double in size
   * with each step, so a small file can describe a huge one.
   */
  ValueType limited(YamlNode node) {
    List<ValueType> level = List.of(this);
    int parts = 0;
    for (int depth = 0; !level.isEmpty(); depth++) {
      parts += level.size();
      if (parts > MAX_PARTS || depth > Yaml.MAX_DEPTH) {
        node.problem(
            "the value has more than %d fields or %d levels. Pass on only what is needed."
                .formatted(MAX_PARTS, Yaml.MAX_DEPTH));
        return ANY;
      }
      level = level.stream().flatMap(ValueType::parts).toList();
    }
    return this;
  }

  /** Whether this is that type, or has it among its items or fields at any depth. */
  boolean holds(ValueType other) {
    return equals(other) || parts().anyMatch(part -> part.holds(other));
  }

  private Stream<ValueType> parts() {
    return kind().equals("array") ? Stream.of(items()) : fields().values().stream();
  }

  /** The JSON Schema name of the type, or {@code any}. */
  public String kind() {
    return schema.path("type").isTextual() ? schema.path("type").textValue() : "any";
  }

  /** Whether a value of this type may be of one of these kinds. */
  boolean mayBe(String... kinds) {
    return kind().equals("any") || List.of(kinds).contains(kind());
  }

  List<String> choices() {
    return schema.path("enum").valueStream().map(JsonNode::asText).toList();
  }

  ValueType items() {
    return schema.path("items").isObject() ? new ValueType(schema.get("items")) : ANY;
  }

  /** The known fields of an object. */
  public Map<String, ValueType> fields() {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    schema.path("properties").forEachEntry((name, field) -> fields.put(name, new ValueType(field)));
    return fields;
  }

  /** The fields that a value must have. */
  public List<String> required() {
    return schema.path("required").valueStream().map(JsonNode::asText).toList();
  }

  /** Whether an object can have no fields but the known ones. */
  public boolean isClosed() {
    return !schema.path("additionalProperties").asBoolean(true);
  }

  /**
   * Whether a value of this type can stand where {@code wanted} is expected, as far as is known.
   */
  public boolean fits(ValueType wanted) {
    return switch (kind().equals("any") ? "any" : wanted.kind()) {
      case "any" -> true;
      case "number" -> mayBe("number", "integer");
      case "array" -> mayBe("array") && items().fits(wanted.items());
      case "object" -> mayBe("object") && hasFieldsOf(wanted);
      default -> mayBe(wanted.kind());
    };
  }

  private boolean hasFieldsOf(ValueType wanted) {
    Map<String, ValueType> own = fields();
    return (!isClosed() || own.keySet().containsAll(wanted.required()))
        && wanted.fields().entrySet().stream()
            .allMatch(field -> own.getOrDefault(field.getKey(), ANY).fits(field.getValue()));
  }

  /** Whether the value is of this type. */
  public boolean accepts(JsonNode value) {
    return switch (kind()) {
      case "string" ->
          value.isTextual() && (choices().isEmpty() || choices().contains(value.asText()));
      case "integer" -> isWhole(value);
      case "number" -> value.isNumber();
      case "boolean" -> value.isBoolean();
      case "array" -> value.isArray() && value.valueStream().allMatch(items()::accepts);
      case "object" ->
          value.isObject()
              && required().stream().allMatch(value::has)
              && value
                  .propertyStream()
                  .allMatch(field -> acceptsField(field.getKey(), field.getValue()));
      default -> true;
    };
  }

  private boolean acceptsField(String name, JsonNode value) {
    JsonNode field = schema.path("properties").path(name);
    return field.isObject() ? new ValueType(field).accepts(value) : !isClosed();
  }

  /** The value written at a node, where a type of text takes {@code 2024} or {@code no} as text. */
  public Optional<JsonNode> constant(YamlNode node) {
    JsonNode value =
        switch (node.isScalar() ? kind() : "any") {
          case "string" -> TextNode.valueOf(node.text().orElseThrow());
          case "boolean" -> JsonNodeFactory.instance.booleanNode(node.bool().orElse(false));
          default -> node.json();
        };
    if (!accepts(value)) {
      node.problem("the value must be of type " + this + ".");
      return Optional.empty();
    }
    return Optional.of(value);
  }

  /** The value that a person means by a text, if it is of this type. */
  public Optional<JsonNode> parse(String text) {
    String word = text.strip();
    JsonNodeFactory json = JsonNodeFactory.instance;
    Optional<JsonNode> value =
        switch (kind()) {
          case "string", "any" ->
              Optional.of(
                  json.textNode(
                      choices().stream().filter(word::equalsIgnoreCase).findFirst().orElse(word)));
          case "boolean" ->
              Optional.of(word)
                  .filter(s -> s.matches("(?i)true|false"))
                  .map(s -> json.booleanNode(Boolean.parseBoolean(s)));
          default ->
              Optional.of(word)
                  .filter(s -> s.matches("-?\\p{Nd}{1,30}(\\.\\p{Nd}{1,30})?"))
                  .map(s -> json.numberNode(new BigDecimal(s)));
        };
    return value.filter(this::accepts);
  }

  /** The type as it is written in a file. */
  @Override
  public String toString() {
    return switch (kind()) {
      case "array" -> "[" + items() + "]";
      case "object" ->
          fields().entrySet().stream()
              .map(field -> field.getKey() + ": " + field.getValue())
              .collect(joining(", ", "{", "}"));
      case "null" -> "nothing";
      default -> choices().isEmpty() ? kind() : String.join(" | ", choices());
    };
  }

  private static boolean isWhole(JsonNode value) {
    return value.isNumber() && value.canConvertToExactIntegral();
  }

  private static ValueType named(String type) {
    return new ValueType(schema(type));
  }

  private static ObjectNode schema(String type) {
    return Json.object().put("type", type);
  }
}
