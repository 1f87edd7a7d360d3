package io.agentworkbench.engine.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes up the answers of a dry run: for a JSON Schema, always the same value that satisfies it.
 *
 * <p>Candidates are proposed from the keywords, fullest first, and the validator picks among them,
 * which also settles keywords such as {@code not} and {@code oneOf}. Optional properties are filled
 * and arrays get one element, so that the steps which use them are exercised too.
 */
public final class Placeholders {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry.schemaLoader(
                  loader -> loader.fetchRemoteResources(false).block(iri -> true)));
  private static final List<String> TYPES =
      List.of("string", "integer", "number", "boolean", "object", "array", "null");
  private static final String ROOT = "#/$defs/root";

  /**
   * Flags are true, which lets work go on, except those that would drop it or repeat it forever.
   */
  private static final Pattern OBJECTION =
      Pattern.compile(
          "(?i)refut|reject|fail|block|error|duplicate|false|more|again|retry|continue");

  /** Bounds the search through a schema that nothing satisfies. */
  private static final int MAX_EFFORT = 20_000;

  private final JsonNode root;
  private int effort;

  private Placeholders(JsonNode schema) {
    root = schema.deepCopy();
    if (root instanceof ObjectNode object) {
      object.remove(List.of("$id", "$schema"));
    }
    // The parts of the schema are checked one by one, each beside a copy of the whole.
    relocateReferences(root);
  }

  /** A value for the schema. If none is found it is JSON null, which the caller's check refuses. */
  public static JsonNode of(JsonNode schema) {
    Placeholders search = new Placeholders(schema);
    List<JsonNode> found = search.values(List.of(search.root), List.of(), 1);
    return found.isEmpty() ? JSON.nullNode() : found.getFirst();
  }

  /** Up to {@code wanted} different values that satisfy all the schemas. */
  private List<JsonNode> values(List<JsonNode> schemas, List<String> entered, int wanted) {
    ObjectNode whole = JSON.objectNode();
    whole.putArray("allOf").add(true).addAll(schemas);
    whole.putObject("$defs").set("root", root);
    var validator = REGISTRY.getSchema(whole);
    Set<JsonNode> found = new LinkedHashSet<>();
    expand(
        schemas,
        new Choice(List.of(), entered),
        choice -> {
          candidates(
              choice,
              wanted,
              value -> {
                if (validator.validate(value).isEmpty()) {
                  found.add(value);
                }
                return found.size() >= wanted;
              });
          return found.size() >= wanted;
        });
    return List.copyOf(found);
  }

  /** Offers each way through the references and alternatives, until {@code done} has had enough. */
  private boolean expand(List<JsonNode> open, Choice choice, Predicate<Choice> done) {
    if (++effort > MAX_EFFORT) {
      return true;
    }
    if (open.isEmpty()) {
      return done.test(choice);
    }
    List<JsonNode> rest = open.subList(1, open.size());
    if (!(open.getFirst() instanceof ObjectNode first)) {
      return open.getFirst().asBoolean(true) && expand(rest, choice, done);
    }
    ObjectNode schema = JSON.objectNode().setAll(first);
    List<List<JsonNode>> ways = new ArrayList<>();
    List<String> entered = choice.entered();
    if (schema.path("$ref").isTextual()) {
      String reference = schema.remove("$ref").asText();
      if (Collections.frequency(entered, reference) > 1) {
        return false;
      }
      entered = concat(entered, List.of(reference));
      ways.add(List.of(resolve(reference)));
    } else if (schema.has("allOf")) {
      ways.add(schema.remove("allOf").valueStream().toList());
    } else if (schema.has("oneOf") || schema.has("anyOf")) {
      schema
          .remove(schema.has("oneOf") ? "oneOf" : "anyOf")
          .valueStream()
          .sorted(Comparator.comparing(way -> way.path("type").asText().equals("null")))
          .forEach(way -> ways.add(List.of(way)));
    } else if (schema.has("if")) {
      ways.add(List.of(schema.remove("if"), schema.path("then")));
      ways.add(List.of(JSON.objectNode().set("not", first.get("if")), schema.path("else")));
    } else {
      return expand(rest, new Choice(concat(choice.schemas(), List.of(schema)), entered), done);
    }
    Choice next = new Choice(choice.schemas(), entered);
    return ways.stream()
        .anyMatch(way -> expand(concat(concat(List.of(schema), way), rest), next, done));
  }

  private void candidates(Choice choice, int wanted, Predicate<JsonNode> done) {
    List<JsonNode> listed = concat(choice.all("const"), choice.members("enum"));
    if (!listed.isEmpty()) {
      var unused = listed.stream().sorted(Comparator.comparing(JsonNode::isNull)).anyMatch(done);
      return;
    }
    int count = wanted + 4;
    for (String type : choice.types()) {
      Stream<JsonNode> proposed =
          switch (type) {
            case "string" -> PlaceholderScalars.strings(choice::all, count);
            case "integer", "number" ->
                PlaceholderScalars.numbers(choice::all, type.equals("integer"), count);
            case "boolean" -> Stream.of(JSON.booleanNode(true), JSON.booleanNode(false));
            case "object" -> objects(choice, wanted);
            case "array" -> arrays(choice, wanted);
            default -> Stream.of(JSON.nullNode());
          };
      if (proposed.anyMatch(done)) {
        return;
      }
    }
  }

  private Stream<JsonNode> objects(Choice choice, int wanted) {
    Set<String> needed = new LinkedHashSet<>();
    choice.members("required").forEach(name -> needed.add(name.asText()));
    Set<String> names = new LinkedHashSet<>();
    choice.all("properties").forEach(known -> known.fieldNames().forEachRemaining(names::add));
    for (JsonNode dependencies : choice.all("dependentRequired")) {
      for (String name : List.copyOf(needed)) {
        dependencies.path(name).forEach(other -> needed.add(other.asText()));
      }
    }
    names.addAll(needed);
    int least = choice.largest("minProperties");
    if (names.size() < least) {
      List<JsonNode> keys = new ArrayList<>(choice.all("propertyNames"));
      keys.add(JSON.objectNode().put("type", "string"));
      choice.all("patternProperties").stream()
          .flatMap(JsonNode::propertyStream)
          .findFirst()
          .ifPresent(entry -> keys.add(JSON.objectNode().put("pattern", entry.getKey())));
      values(keys, choice.entered(), least - names.size()).forEach(key -> names.add(key.asText()));
    }
    names.stream().takeWhile(name -> needed.size() < least).forEach(needed::add);

    Map<String, List<JsonNode>> options = new LinkedHashMap<>();
    for (String name : names) {
      if (!choice.recursive() || needed.contains(name)) {
        options.put(name, propertyValues(choice, name, wanted));
      }
    }
    options.values().removeIf(List::isEmpty);
    return IntStream.range(0, 2 * wanted)
        .mapToObj(
            n -> {
              ObjectNode object = JSON.objectNode();
              options.forEach(
                  (name, values) -> object.set(name, values.get(n % wanted % values.size())));
              return n < wanted ? object : object.retain(needed);
            });
  }

  private List<JsonNode> propertyValues(Choice choice, String name, int wanted) {
    if (name.equals("exitCode")) {
      // As that of a command, which a dry run takes to succeed.
      JsonNode zero = JSON.objectNode().put("const", 0);
      List<JsonNode> success =
          values(concat(List.of(zero), choice.property(name)), choice.entered(), 1);
      if (!success.isEmpty()) {
        return success;
      }
    }
    List<JsonNode> values = values(choice.property(name), choice.entered(), wanted);
    if (wanted == 1
        && !values.isEmpty()
        && values.getFirst().isBoolean()
        && OBJECTION.matcher(name).find()) {
      return values(choice.property(name), choice.entered(), 2).reversed();
    }
    return values;
  }

  private Stream<JsonNode> arrays(Choice choice, int wanted) {
    int least = choice.largest("minItems");
    int tuple = choice.all("prefixItems").stream().mapToInt(JsonNode::size).max().orElse(0);
    int contained =
        choice.all("contains").isEmpty() ? 0 : Math.max(1, choice.largest("minContains"));
    int size = Math.max(Math.max(least, tuple + contained), choice.recursive() ? 0 : 1);
    boolean unique = choice.all("uniqueItems").stream().anyMatch(JsonNode::asBoolean);
    Map<List<JsonNode>, List<JsonNode>> options = new HashMap<>();
    List<JsonNode> arrays = new ArrayList<>();
    for (int n = 0; n < wanted; n++) {
      List<JsonNode> items = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        boolean counted = i >= tuple && i < tuple + contained;
        List<JsonNode> schemas =
            concat(choice.item(i), counted ? choice.all("contains") : List.of());
        // Elements differ even where they need not, since they often become the keys of a pipeline.
        List<JsonNode> values =
            new ArrayList<>(
                options.computeIfAbsent(
                    schemas, key -> values(key, choice.entered(), size + wanted - 1)));
        if (unique) {
          values.removeAll(items);
        }
        if (values.isEmpty()) {
          break;
        }
        items.add(values.get((unique || i < tuple ? n : n + i) % values.size()));
      }
      arrays.add(JSON.arrayNode().addAll(items));
      if (n == wanted - 1) {
        arrays.add(JSON.arrayNode().addAll(items.subList(0, Math.min(least, items.size()))));
      }
    }
    return arrays.stream();
  }

  private JsonNode resolve(String reference) {
    if (reference.startsWith(ROOT)) {
      String pointer = reference.substring(ROOT.length()).replace("+", "%2B");
      return root.at(java.net.URLDecoder.decode(pointer, UTF_8));
    }
    return root.findParents("$anchor").stream()
        .filter(schema -> reference.equals("#" + schema.path("$anchor").asText()))
        .findFirst()
        .orElse(JSON.missingNode());
  }

  private static void relocateReferences(JsonNode node) {
    String reference = node.path("$ref").asText();
    if (node instanceof ObjectNode schema
        && (reference.equals("#") || reference.startsWith("#/"))) {
      schema.put("$ref", ROOT + reference.substring(1));
    }
    node.forEach(Placeholders::relocateReferences);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /**
   * Plain schemas that all apply to one value.
   *
   * @param entered the references followed on the way here
   */
  private record Choice(List<JsonNode> schemas, List<String> entered) {
    List<JsonNode> all(String keyword) {
      return schemas.stream().map(schema -> schema.get(keyword)).filter(Objects::nonNull).toList();
    }

    List<JsonNode> members(String keyword) {
      return all(keyword).stream().flatMap(JsonNode::valueStream).toList();
    }

    int largest(String keyword) {
      return all(keyword).stream().mapToInt(JsonNode::asInt).max().orElse(0);
    }

    /** Inside a definition's second round, only what is demanded is made, so that it ends. */
    boolean recursive() {
      return Set.copyOf(entered).size() < entered.size();
    }

    List<String> types() {
      List<String> declared =
          all("type").stream()
              .flatMap(type -> type.isArray() ? type.valueStream() : Stream.of(type))
              .map(JsonNode::asText)
              .distinct()
              .sorted(Comparator.comparing(type -> type.equals("null") != recursive()))
              .toList();
      if (!declared.isEmpty()) {
        return declared;
      }
      String implied =
          uses("properties", "required", "minProperties")
              ? "object"
              : uses("items", "prefixItems", "minItems", "contains")
                  ? "array"
                  : uses("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
                      ? "number"
                      : "string";
      return concat(List.of(implied), TYPES);
    }

    private boolean uses(String... keywords) {
      return Arrays.stream(keywords).anyMatch(keyword -> !all(keyword).isEmpty());
    }

    List<JsonNode> property(String name) {
      List<JsonNode> found = new ArrayList<>();
      for (JsonNode schema : schemas) {
        List<JsonNode> own = new ArrayList<>();
        Optional.ofNullable(schema.path("properties").get(name)).ifPresent(own::add);
        schema
            .path("patternProperties")
            .propertyStream()
            .filter(entry -> Pattern.compile(entry.getKey()).matcher(name).find())
            .forEach(entry -> own.add(entry.getValue()));
        if (own.isEmpty() && schema.has("additionalProperties")) {
          own.add(schema.get("additionalProperties"));
        }
        found.addAll(own);
      }
      return found;
    }

    List<JsonNode> item(int index) {
      return schemas.stream()
          .map(
              schema ->
                  schema.path("prefixItems").has(index)
                      ? schema.path("prefixItems").path(index)
                      : schema.path("items"))
          .filter(item -> item.isObject() || item.isBoolean())
          .toList();
    }
  }
}
