package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A text with {@code ${references}}. It is split once, at load, so what a value contains is never
 * read as a reference.
 *
 * @param literals the text around the references: one more than there are of those
 */
public record Template(List<String> literals, List<String> references) {
  static final String REFERENCE = "\\$\\{ *+(" + Names.NAME + "(?:\\." + Names.NAME + ")*+) *+}";
  private static final Pattern PART = Pattern.compile("\\$\\$\\{|" + REFERENCE + "|\\$\\{");

  /** Splits the text of a node. */
  public static Template of(YamlNode node) {
    if (node.isCutAtHash()) {
      node.problem(
          "' #' starts a comment, so the text would end there. Quote it or, for a comment, put a space after the #.");
    }
    return of(node.text().orElse(""), node);
  }

  static Template of(String text, YamlNode node) {
    List<String> literals = new ArrayList<>();
    List<String> references = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    Matcher part = PART.matcher(text);
    int end = 0;
    while (part.find()) {
      literal.append(text, end, part.start());
      end = part.end();
      if (part.group(1) != null) {
        literals.add(literal.toString());
        literal.setLength(0);
        references.add(part.group(1));
      } else if (part.group().equals("$${")) {
        literal.append("${");
      } else {
        node.problem("a reference is ${name} or ${name.field}. For a literal ${ write $${.");
      }
    }
    literals.add(literal.append(text, end, text.length()).toString());
    return new Template(List.copyOf(literals), List.copyOf(references));
  }

  /** The value of a node, with the references in all its texts filled in. */
  static Value value(YamlNode node, Names names) {
    Value value = compose(node, names);
    return new Value(value.type().limited(node), value.expression());
  }

  private static Value compose(YamlNode node, Names names) {
    if (node.isList()) {
      List<Value> items = node.items().stream().map(item -> value(item, names)).toList();
      return new Value(
          ValueType.listOf(ValueType.common(items.stream().map(Value::type).toList())),
          Expression.all(items.stream().map(Value::expression).toList())
              .map(values -> JsonNodeFactory.instance.arrayNode().addAll(values)));
    }
    if (node.isMapping()) {
      return object(labelled(node, names));
    }
    JsonNode json = node.json();
    if (!json.isTextual()) {
      return new Value(ValueType.of(json), Expression.constant(json));
    }
    Template template = of(node);
    return template.literals.equals(List.of("", ""))
        ? names.reference(template.references.getFirst(), node)
        : new Value(ValueType.STRING, template.filled(node, names).map(TextNode::valueOf));
  }

  /** The values of a mapping, by label. */
  static Map<String, Value> labelled(YamlNode node, Names names) {
    Map<String, Value> values = new LinkedHashMap<>();
    node.entries()
        .forEach(
            (label, value) -> {
              if (label.isBlank()) {
                value.problem("a label is blank. Give it a name.");
              }
              values.put(label, value(value, names));
            });
    return values;
  }

  static Value object(Map<String, Value> fields) {
    Map<String, ValueType> types = new LinkedHashMap<>();
    fields.forEach((name, field) -> types.put(name, field.type()));
    List<String> order = List.copyOf(fields.keySet());
    return new Value(
        ValueType.fields(types),
        Expression.all(fields.values().stream().map(Value::expression).toList())
            .map(
                values -> {
                  ObjectNode object = Json.object();
                  for (int i = 0; i < order.size(); i++) {
                    object.set(order.get(i), values.get(i));
                  }
                  return object;
                }));
  }

  /** The text of a node, with its references filled in. */
  static Expression<String> text(YamlNode node, Names names) {
    return of(node).filled(node, names);
  }

  /** The texts of a list, or of a single text. */
  static Expression<List<String>> texts(YamlNode node, Names names) {
    return Expression.all(node.oneOrMany().stream().map(item -> text(item, names)).toList());
  }

  Expression<String> filled(YamlNode node, Names names) {
    return Expression.all(
            references.stream().map(name -> names.reference(name, node).text()).toList())
        .map(this::join);
  }

  /** The text with these in place of its references. */
  String join(List<String> values) {
    StringBuilder text = new StringBuilder(literals.getFirst());
    for (int i = 0; i < values.size(); i++) {
      text.append(values.get(i)).append(literals.get(i + 1));
    }
    return text.toString();
  }
}
