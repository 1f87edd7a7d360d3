package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The typed inputs of a workflow, and what callers give for them. */
public final class Inputs {
  private final Map<String, ValueType> types = new LinkedHashMap<>();
  private final Map<String, JsonNode> defaults = new HashMap<>();
  private final Map<String, String> descriptions = new HashMap<>();

  Inputs(YamlNode node) {
    node.entries().keySet().forEach(name -> add(name, node.require(name)));
  }

  private void add(String name, YamlNode input) {
    if (!input.isMapping()) {
      types.put(name, ValueType.read(input));
      return;
    }
    ValueType type =
        ValueType.read(input.allowKeys("type", "default", "description").require("type"));
    types.put(name, type);
    input.get("description").text().ifPresent(text -> descriptions.put(name, text));
    if (input.has("default")) {
      type.constant(input.require("default")).ifPresent(value -> defaults.put(name, value));
    }
  }

  /** Records a problem for each way in which a value of that type is not the workflow's input. */
  public static void checkGiven(Workflow<?, ?> workflow, ValueType given, YamlNode node) {
    ValueType wanted = ValueType.of(workflow.input());
    String callee = "'" + workflow.name() + "'";
    if (!given.kind().equals("object") || !wanted.kind().equals("object")) {
      if (!given.fits(wanted)) {
        node.problem("%s takes %s, but is given %s.".formatted(callee, wanted, given));
      }
      return;
    }
    Map<String, ValueType> inputs = wanted.fields();
    Map<String, ValueType> fields = given.fields();
    fields.forEach(
        (name, type) -> {
          ValueType input = inputs.getOrDefault(name, ValueType.ANY);
          YamlNode at = node.has(name) ? node.get(name) : node;
          if (wanted.isClosed() && !inputs.containsKey(name)) {
            at.problem(
                "%s has no input '%s'. %s"
                    .formatted(callee, name, Spelling.hint(name, inputs.keySet())));
          } else if (!type.fits(input)) {
            at.problem(
                "the input '%s' of %s is of type %s, not %s.".formatted(name, callee, input, type));
          }
        });
    wanted.required().stream()
        .filter(name -> given.isClosed() && !fields.containsKey(name))
        .forEach(name -> node.problem("%s needs the input '%s'. Add it.".formatted(callee, name)));
  }

  /** Calls a workflow of any type with JSON. */
  public static <I, O> Ref<JsonNode> call(
      Flow flow, String id, Workflow<I, O> workflow, Ref<JsonNode> input) {
    return flow.call(
            id, workflow, input.map(json -> workflow.input().fromJson(check(workflow, json))))
        .map(Shape::toJson);
  }

  private static JsonNode check(Workflow<?, ?> workflow, JsonNode input) {
    ValueType wanted = ValueType.of(workflow.input());
    if (!wanted.accepts(input)) {
      throw new WorkbenchException(
          "'%s' takes %s, but is given %s.".formatted(workflow.name(), wanted, input));
    }
    return input;
  }

  Names declare(Names names, YamlNode node) {
    Names declared = names;
    for (Map.Entry<String, ValueType> input : types.entrySet()) {
      declared.checkNew(input.getKey(), node.get(input.getKey()));
      declared = declared.with(input.getKey(), input.getValue());
    }
    return declared;
  }

  Shape<JsonNode> shape() {
    ObjectNode schema = ValueType.fields(types).schema().deepCopy();
    ArrayNode required = schema.putArray("required");
    types.keySet().stream().filter(name -> !defaults.containsKey(name)).forEach(required::add);
    ObjectNode properties = schema.withObjectProperty("properties");
    defaults.forEach((name, value) -> properties.withObjectProperty(name).set("default", value));
    descriptions.forEach(
        (name, text) -> properties.withObjectProperty(name).put("description", text));
    return Shape.json(schema);
  }

  Bindings bind(Ref<JsonNode> input) {
    Map<String, Ref<JsonNode>> refs = new HashMap<>();
    types.keySet().forEach(name -> refs.put(name, input.map(given -> value(given, name))));
    return new Bindings(refs);
  }

  private JsonNode value(JsonNode given, String name) {
    JsonNode value = given.has(name) ? given.get(name) : defaults.get(name);
    if (value == null) {
      throw new WorkbenchException("The input '" + name + "' is missing.");
    }
    return value;
  }
}
