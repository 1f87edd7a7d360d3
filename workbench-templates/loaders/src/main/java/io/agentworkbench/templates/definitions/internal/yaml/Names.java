package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The names that a step can refer to, with their types.
 *
 * @param steps where each step of the file stands, to say why one cannot be seen
 */
record Names(Map<String, ValueType> types, Map<String, YamlNode> steps) {
  static final String NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_-]*+";

  /** No names yet, in a file with these top-level steps. */
  static Names before(YamlNode steps) {
    Map<String, YamlNode> found = new HashMap<>();
    collect(steps, found);
    return new Names(Map.of(), found);
  }

  private static void collect(YamlNode node, Map<String, YamlNode> found) {
    if (node.isList()) {
      node.items().forEach(item -> collect(item, found));
    } else if (node.isMapping()) {
      if (node.get("id").isScalar()) {
        found.putIfAbsent(node.get("id").text().orElseThrow(), node);
      }
      node.entries().values().forEach(value -> collect(value, found));
    }
  }

  Names with(String name, ValueType type) {
    Map<String, ValueType> more = new HashMap<>(types);
    more.put(name, type);
    return new Names(more, steps);
  }

  /**
   * The id of a step that has none: its kind, numbered if that is taken. No reference can spell it.
   *
   * @param beside the ids of steps that run beside it
   */
  String unnamed(String kind, Set<String> beside) {
    String id = kind;
    for (int use = 2; types.containsKey(id) || beside.contains(id); use++) {
      id = kind + "~" + use;
    }
    return id;
  }

  /** Records a problem unless the name is well formed and new. */
  void checkNew(String name, YamlNode node) {
    if (!name.matches(NAME)) {
      node.problem("'" + name + "' cannot be a name. Use letters, digits, - and _.");
    } else if (types.containsKey(name)) {
      node.problem("the name '" + name + "' is already taken. Give this one another id or name.");
    }
  }

  /** The value of {@code name.field.0}, which stands at {@code node}. */
  Value reference(String reference, YamlNode node) {
    List<String> path = List.of(reference.split("\\.", -1));
    String name = path.getFirst();
    ValueType type = types.get(name);
    if (type == null) {
      node.problem("${" + reference + "} " + whyUnknown(name, node));
      return Value.UNKNOWN;
    }
    if (types.containsKey(name + "~2") && !ValueType.NOTHING.equals(types.get(name + "~2"))) {
      node.problem(
          "${%s} could also mean another '%s' step, which has no id. Give each an id."
              .formatted(reference, name));
      return Value.UNKNOWN;
    }
    if (type.equals(ValueType.NOTHING)) {
      node.problem(
          "${%s} has no value. Gates and messages give none, and an approval only with 'mayRefuse: true'."
              .formatted(name));
      return Value.UNKNOWN;
    }
    List<String> fields = path.subList(1, path.size());
    for (String field : fields) {
      type = field(type, field, reference, node);
    }
    String where = node.where();
    return new Value(
        type,
        Value.named(name, type).expression().map(root -> select(root, fields, reference, where)));
  }

  private String whyUnknown(String name, YamlNode node) {
    YamlNode step = steps.get(name);
    if (step == null && Set.of("input", "inputs", "steps").contains(name)) {
      return "needs no '" + name + ".'. Refer to an input or an earlier step by its name alone.";
    }
    if (step == null) {
      // An id that was made up, such as agent~2, cannot be written in a reference.
      List<String> known = types.keySet().stream().filter(id -> !id.contains("~")).toList();
      return "is no input or earlier step. "
          + (known.isEmpty() ? "Declare it under 'inputs'." : Spelling.hint(name, known))
          + " For a literal ${ write $${.";
    }
    return step.line() > node.line()
        ? "refers to a later step, on line %d. Move that step before this one."
            .formatted(step.line())
        : ("cannot be seen from here: the step on line %d has not ended, or is inside another step."
                + " Refer to the step around it, once that has ended.")
            .formatted(step.line());
  }

  private static ValueType field(ValueType type, String field, String reference, YamlNode node) {
    if (type.kind().equals("array") && isIndex(field)) {
      return type.items();
    }
    ValueType known = type.fields().get(field);
    if (known != null) {
      return known;
    }
    if (!type.mayBe("object") || type.isClosed()) {
      String remedy =
          switch (type.kind()) {
            case "object" -> Spelling.hint(field, type.fields().keySet());
            case "array" -> "It is a list: take an item by its number, from 0, or use a pipeline.";
            default -> "It is of type " + type + ": declare its fields, under 'output' for a step.";
          };
      boolean ofCommand =
          type.equals(WorkSteps.COMMAND) && WorkSteps.EXIT.fields().containsKey(field);
      node.problem(
          "${%s}: there is no field '%s'. %s"
              .formatted(
                  reference,
                  field,
                  ofCommand ? "To judge a command's exit, give it 'mayFail: true'." : remedy));
    }
    return ValueType.ANY;
  }

  private static JsonNode select(
      JsonNode root, List<String> fields, String reference, String where) {
    JsonNode value = root;
    for (String field : fields) {
      value =
          value.isArray() && isIndex(field)
              ? value.path(Integer.parseInt(field))
              : value.path(field);
      if (value.isMissingNode()) {
        throw new WorkbenchException(
            "%s: ${%s}: the value has no '%s' in this run.".formatted(where, reference, field));
      }
    }
    return value;
  }

  private static boolean isIndex(String field) {
    return field.matches("[0-9]{1,9}");
  }
}
