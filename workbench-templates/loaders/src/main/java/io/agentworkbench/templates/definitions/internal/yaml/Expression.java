package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A pure function of named values.
 *
 * @param names the inputs and steps that it reads
 */
record Expression<T>(Set<String> names, Function<Map<String, JsonNode>, T> function) {
  static <T> Expression<T> constant(T value) {
    return new Expression<>(Set.of(), values -> value);
  }

  static <T> Expression<List<T>> all(List<Expression<T>> parts) {
    Set<String> names = new TreeSet<>();
    parts.forEach(part -> names.addAll(part.names));
    return new Expression<>(names, values -> parts.stream().map(part -> part.on(values)).toList());
  }

  T on(Map<String, JsonNode> values) {
    return function.apply(values);
  }

  <R> Expression<R> map(Function<T, R> next) {
    return new Expression<>(names, function.andThen(next));
  }

  <U, R> Expression<R> zip(Expression<U> other, BiFunction<T, U, R> combine) {
    Set<String> both = new TreeSet<>(names);
    both.addAll(other.names);
    return new Expression<>(both, values -> combine.apply(on(values), other.on(values)));
  }

  /** Its value in a run. A constant stays one, so that views of the graph can show it. */
  Ref<T> in(Bindings bindings) {
    return names.isEmpty() ? Ref.of(on(Map.of())) : bindings.values(names).map(function);
  }

  /** Its value as a function of one name that has no binding, such as an answer under judgement. */
  Ref<Function<JsonNode, T>> given(String name, Bindings bindings) {
    return bindings
        .values(names.stream().filter(other -> !other.equals(name)).toList())
        .map(
            known ->
                value -> {
                  Map<String, JsonNode> values = new HashMap<>(known);
                  values.put(name, value);
                  return on(values);
                });
  }
}
