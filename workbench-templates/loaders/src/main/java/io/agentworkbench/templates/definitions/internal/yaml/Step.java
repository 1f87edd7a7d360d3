package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;

/** A step, or a list of steps, that has been checked and can be laid out. */
record Step(ValueType type, Layout layout) {
  static final Step UNKNOWN =
      new Step(ValueType.ANY, (flow, bindings) -> Value.NOTHING.in(bindings));

  /** Adds the steps to a flow, and gives their value. */
  @FunctionalInterface
  interface Layout {
    Ref<JsonNode> on(Flow flow, Bindings bindings);
  }

  Body<JsonNode> body(Bindings bindings) {
    return flow -> layout.on(flow, bindings);
  }
}
