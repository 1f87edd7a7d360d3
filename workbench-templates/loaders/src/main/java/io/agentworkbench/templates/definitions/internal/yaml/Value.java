package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.Ref;
import java.util.Set;

/** An expression that gives JSON, and the type that is known of it at load. */
record Value(ValueType type, Expression<JsonNode> expression) {
  static final Value NOTHING = new Value(ValueType.NOTHING, Expression.constant(NullNode.instance));

  /**
   * Stands in for what could not be read, and fits everywhere so that one mistake is one problem.
   */
  static final Value UNKNOWN = new Value(ValueType.ANY, NOTHING.expression);

  static Value named(String name, ValueType type) {
    return new Value(
        type, new Expression<>(Set.of(name), values -> requireNonNull(values.get(name))));
  }

  /** A string as it is, and anything else as JSON. */
  static String text(JsonNode json) {
    return json.isTextual() ? json.textValue() : json.toString();
  }

  Expression<String> text() {
    return expression.map(Value::text);
  }

  Ref<JsonNode> in(Bindings bindings) {
    return expression.in(bindings);
  }

  /** The value for a step that treats a string as text and anything else as JSON. */
  Ref<Object> data(Bindings bindings) {
    return expression.<Object>map(json -> json.isTextual() ? json.textValue() : json).in(bindings);
  }
}
