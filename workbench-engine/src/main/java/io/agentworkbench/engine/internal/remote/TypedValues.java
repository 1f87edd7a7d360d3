package io.agentworkbench.engine.internal.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.ClassUtil;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the input of an inline task to a worker. The step names no class for it, so each value
 * goes with its own. The classes are those of values that the workflow's code made: no text of an
 * agent or a person ever names one.
 */
final class TypedValues {
  private TypedValues() {}

  static JsonNode write(@Nullable Object value) {
    return switch (value) {
      case null -> NullNode.getInstance();
      case JsonNode json -> whole(JsonNode.class, json);
      case Path path -> whole(Path.class, path);
      case Enum<?> constant -> whole(constant.getDeclaringClass(), constant);
      case Optional<?> optional -> parts(Optional.class, optional.stream());
      case Set<?> set -> parts(Set.class, set.stream());
      case Collection<?> items -> parts(List.class, items.stream());
      case Map<?, ?> map -> parts(Map.class, map.entrySet().stream());
      case Map.Entry<?, ?> entry ->
          parts(Map.Entry.class, Stream.of(entry.getKey(), entry.getValue()));
      // Its class does not say what its components are.
      case Record record when record.getClass().getTypeParameters().length > 0 ->
          parts(
              record.getClass(),
              Stream.of(record.getClass().getRecordComponents())
                  .map(component -> component(record, component)));
      default -> whole(value.getClass(), value);
    };
  }

  static Object read(JsonNode typed) {
    try {
      Class<?> type = Json.MAPPER.getTypeFactory().findClass(typed.path("class").asText());
      if (typed.has("value")) {
        return Shape.of(type).fromJson(typed.get("value"));
      }
      List<@Nullable Object> parts = new ArrayList<>();
      typed.path("parts").forEach(part -> parts.add(part.isNull() ? null : read(part)));
      return assemble(type, parts);
    } catch (ReflectiveOperationException e) {
      throw new WorkbenchException(
          "its input cannot be rebuilt on this worker: "
              + e
              + ". Wrap the input in a record without type parameters.",
          e);
    }
  }

  private static Object assemble(Class<?> type, List<@Nullable Object> parts)
      throws ReflectiveOperationException {
    if (type == Optional.class) {
      return parts.stream().findFirst();
    }
    if (type == List.class) {
      return Collections.unmodifiableList(parts);
    }
    if (type == Set.class) {
      return Collections.unmodifiableSet(new LinkedHashSet<>(parts));
    }
    if (type == Map.Entry.class) {
      return new AbstractMap.SimpleImmutableEntry<>(parts.get(0), parts.get(1));
    }
    if (type == Map.class) {
      Map<Object, Object> map = new LinkedHashMap<>();
      parts.stream()
          .map(Map.Entry.class::cast)
          .forEach(entry -> map.put(entry.getKey(), entry.getValue()));
      return Collections.unmodifiableMap(map);
    }
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new));
    return open(constructor).newInstance(parts.toArray());
  }

  private static @Nullable Object component(Record record, RecordComponent component) {
    try {
      return open(component.getAccessor()).invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new WorkbenchException("the input of a task cannot be read: " + e, e);
    }
  }

  /** Through Jackson, since that is the module to which users open their packages. */
  private static <M extends Member> M open(M member) {
    ClassUtil.checkAndFixAccess(member, true);
    return member;
  }

  private static JsonNode whole(Class<?> type, Object value) {
    return Json.object().put("class", type.getName()).set("value", Json.tree(value));
  }

  private static JsonNode parts(Class<?> type, Stream<?> parts) {
    ObjectNode typed = Json.object().put("class", type.getName());
    typed.putArray("parts").addAll(parts.map(TypedValues::write).toList());
    return typed;
  }
}
