package io.agentworkbench.internal.json;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;

/**
 * Finds out at definition, and not after an agent was paid, that a type cannot be read from JSON.
 */
public final class JsonTypes {
  private static final String RECORD = "Use a record of plain values.";
  private static final String SUBTYPES =
      "Use a record, or give it @JsonTypeInfo and @JsonSubTypes.";

  private JsonTypes() {}

  /** What is wrong with the type, if anything. */
  public static Optional<String> problem(JavaType type) {
    if (type.hasRawClass(String.class) || type.hasRawClass(JsonNode.class)) {
      return Optional.empty();
    }
    return problem(type, type.getRawClass().getSimpleName(), new HashSet<>());
  }

  private static Optional<String> problem(JavaType type, String where, Set<JavaType> seen) {
    if (!seen.add(type)) {
      return Optional.empty();
    }
    if (type.hasRawClass(Void.class) || type.hasRawClass(void.class)) {
      return refusal(type, where, "it has no values, and null is none", "Use an empty record.");
    }
    Optional<String> unread = JacksonAnnotations.note(type.getRawClass());
    if (unread.isPresent()) {
      return refusal(
          type,
          where,
          "its " + unread.get() + " is for Jackson 3, and runs are stored with Jackson 2",
          "Add or use the one from com.fasterxml.jackson.databind.annotation.");
    }
    JsonSubTypes subtypes = type.getRawClass().getAnnotation(JsonSubTypes.class);
    if (type.getRawClass().isAnnotationPresent(JsonTypeInfo.class) && type.isAbstract()) {
      return subtypes == null
          ? refusal(type, where, "it does not list its subtypes", SUBTYPES)
          : Arrays.stream(subtypes.value())
              .flatMap(
                  subtype ->
                      problem(Json.MAPPER.constructType(subtype.value()), where, seen).stream())
              .findFirst();
    }
    if (type.getContentType() != null) {
      return problem(type.getContentType(), where, seen);
    }
    JsonDeserializer<Object> reader;
    try {
      reader =
          ((DefaultDeserializationContext) Json.MAPPER.getDeserializationContext())
              .createDummyInstance(Json.MAPPER.getDeserializationConfig())
              .findContextualValueDeserializer(type, null);
    } catch (JsonMappingException | IllegalArgumentException e) {
      Class<?> raw = type.getRawClass();
      Module jackson = JsonNode.class.getModule();
      // The JDK's own packages are closed too, but nobody can open those.
      if (String.valueOf(e.getMessage()).contains("InaccessibleObjectException")
          && !raw.getName().startsWith("java.")
          && !raw.getModule().isOpen(raw.getPackageName(), jackson)) {
        return Optional.of(
            "%s (%s) cannot be JSON, as Jackson may not read it. Add 'opens %s%s;' to the module %s."
                .formatted(
                    where,
                    raw.getName(),
                    raw.getPackageName(),
                    jackson.isNamed() ? " to " + jackson.getName() : "",
                    raw.getModule().getName()));
      }
      return refusal(
          type,
          where,
          "Jackson cannot bind it ("
              + String.valueOf(e.getMessage()).lines().findFirst().orElse("")
              + ")",
          RECORD);
    }
    if (reader instanceof AbstractDeserializer) {
      return refusal(type, where, "it is abstract", SUBTYPES);
    }
    if ((reader instanceof DelegatingDeserializer ? reader.getDelegatee() : reader)
        instanceof BeanDeserializerBase bean) {
      ValueInstantiator creator = bean.getValueInstantiator();
      if (!creator.canInstantiate()) {
        return refusal(type, where, "it has no constructor that Jackson can use", RECORD);
      }
      for (Iterator<SettableBeanProperty> properties = bean.properties(); properties.hasNext(); ) {
        SettableBeanProperty property = properties.next();
        Optional<String> problem =
            problem(property.getType(), where + "." + property.getName(), seen);
        if (problem.isPresent()) {
          return problem;
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<String> refusal(JavaType type, String where, String why, String remedy) {
    return Optional.of(
        where + " (" + type.getRawClass().getName() + ") cannot be JSON: " + why + ". " + remedy);
  }
}
