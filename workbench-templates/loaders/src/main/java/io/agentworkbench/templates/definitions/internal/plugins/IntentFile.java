package io.agentworkbench.templates.definitions.internal.plugins;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.definitions.Intent;
import io.agentworkbench.templates.definitions.internal.yaml.Inputs;
import io.agentworkbench.templates.definitions.internal.yaml.ValueType;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * An intent as its file gives it.
 *
 * @param fixed inputs of the workflow that are the same for every message
 */
public record IntentFile(
    String name,
    String description,
    List<IntentExample> ways,
    Map<String, Slot> slots,
    Optional<Workflow<?, ?>> workflow,
    Map<String, JsonNode> fixed)
    implements Intent {
  /** What a model answers when no intent fits. */
  static final String NONE = "none";

  /** A value that the intent needs. */
  record Slot(ValueType type, String question) {}

  static IntentFile read(YamlNode root, Function<String, Workflow<?, ?>> workflows) {
    root.allowKeys("name", "description", "examples", "slots", "workflow", "with");
    String name = root.require("name").text().orElse("").strip();
    if (name.equals(NONE)) {
      root.get("name").problem("'none' stands for no intent. Choose another name.");
    }
    Map<String, Slot> slots = new LinkedHashMap<>();
    root.get("slots").entries().forEach((slot, node) -> slots.put(slot, slot(node)));
    YamlNode examples = root.require("examples");
    List<IntentExample> ways =
        examples.items().stream().map(node -> IntentExample.read(node, slots.keySet())).toList();
    if (examples.isList() && ways.isEmpty()) {
      examples.problem("the intent has no examples. Add a message that means it.");
    }
    Optional<Workflow<?, ?>> workflow = root.get("workflow").lookUp(workflows);
    Map<String, JsonNode> fixed = workflow.map(bound -> bind(root, bound, slots)).orElse(Map.of());
    if (root.has("with") && !root.has("workflow")) {
      root.get("with").problem("'with' gives inputs to a workflow. Add 'workflow'.");
    }
    String description = root.get("description").text().orElse("").strip();
    root.throwIfProblems();
    return new IntentFile(name, description, ways, slots, workflow, fixed);
  }

  private static Slot slot(YamlNode node) {
    node.allowKeys("type", "question");
    ValueType type =
        node.get("type").isPresent() ? ValueType.read(node.get("type")) : ValueType.STRING;
    if (Set.of("array", "object").contains(type.kind())) {
      node.get("type").problem("a slot is a string, an integer, a number, a boolean or a choice.");
    }
    return new Slot(type, node.require("question").text().orElse(""));
  }

  /** Checks that slots and fixed inputs make up the workflow's input, and gives the fixed ones. */
  private static Map<String, JsonNode> bind(
      YamlNode root, Workflow<?, ?> workflow, Map<String, Slot> slots) {
    ValueType wanted = ValueType.of(workflow.input());
    Map<String, ValueType> given = new LinkedHashMap<>();
    slots.forEach((name, slot) -> given.put(name, slot.type()));
    Map<String, JsonNode> fixed = new LinkedHashMap<>();
    root.get("with")
        .entries()
        .forEach(
            (name, node) -> {
              if (given.put(name, ValueType.ANY) != null) {
                node.problem("'" + name + "' is a slot too. Keep one.");
              }
              wanted
                  .fields()
                  .getOrDefault(name, ValueType.ANY)
                  .constant(node)
                  .ifPresent(value -> fixed.put(name, value));
            });
    if (!takesOneText(workflow, given.size())) {
      Inputs.checkGiven(workflow, ValueType.fields(given), root.get("workflow"));
    }
    return fixed;
  }

  private static boolean takesOneText(Workflow<?, ?> workflow, int values) {
    return values == 1 && ValueType.of(workflow.input()).equals(ValueType.STRING);
  }

  @Override
  public List<String> examples() {
    return ways.stream().map(IntentExample::text).toList();
  }

  /** The input of the bound workflow. One that takes a text gets the only value there is. */
  JsonNode input(Map<String, JsonNode> values) {
    ObjectNode input = Json.object().setAll(values);
    input.setAll(fixed);
    return takesOneText(workflow.orElseThrow(), input.size())
        ? TextNode.valueOf(input.elements().next().asText())
        : input;
  }

  /** The slots whose texts are values of their types. The others are left to be asked for. */
  Map<String, JsonNode> values(Map<String, String> texts) {
    Map<String, JsonNode> values = new HashMap<>();
    slots.forEach(
        (name, slot) ->
            Optional.ofNullable(texts.get(name))
                .filter(text -> !text.isBlank())
                .flatMap(slot.type()::parse)
                .ifPresent(value -> values.put(name, value)));
    return values;
  }
}
