package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The refs behind the names that a step can see. */
record Bindings(Map<String, Ref<JsonNode>> refs) {
  static final Bindings NONE = new Bindings(Map.of());

  Bindings with(String name, Ref<JsonNode> ref) {
    Map<String, Ref<JsonNode>> more = new HashMap<>(refs);
    more.put(name, ref);
    return new Bindings(more);
  }

  Ref<Map<String, JsonNode>> values(Collection<String> names) {
    List<String> order = List.copyOf(names);
    return Ref.<JsonNode>all(order.stream().map(name -> requireNonNull(refs.get(name))).toList())
        .map(
            values -> {
              Map<String, JsonNode> byName = new HashMap<>();
              for (int i = 0; i < order.size(); i++) {
                byName.put(order.get(i), values.get(i));
              }
              return byName;
            });
  }
}
