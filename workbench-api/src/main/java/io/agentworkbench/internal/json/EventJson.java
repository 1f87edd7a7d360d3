package io.agentworkbench.internal.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.ReferenceType;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The stored form of events. The names of event records and their components are the format. */
public final class EventJson {
  // Absent values are left out, so that an empty Optional and an Optional of JSON null stay apart.
  public static final ObjectMapper MAPPER =
      Json.MAPPER
          .copy()
          .registerModule(new SimpleModule("absent").setDeserializerModifier(new AbsentIsEmpty()))
          .disable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .setDefaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_ABSENT, JsonInclude.Include.ALWAYS));

  /** For stores: whatever was written must be readable again, however long its names or numbers. */
  public static final ObjectMapper STORED = MAPPER.copy();

  static {
    STORED
        .getFactory()
        .setStreamWriteConstraints(
            StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
        .setStreamReadConstraints(
            StreamReadConstraints.builder()
                .maxStringLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .maxNestingDepth(Integer.MAX_VALUE)
                .build());
  }

  private static final Map<String, Class<? extends Event>> TYPES =
      Arrays.stream(Event.class.getDeclaredClasses())
          .filter(Event.class::isAssignableFrom)
          .collect(
              Collectors.toUnmodifiableMap(
                  Class::getSimpleName, type -> type.asSubclass(Event.class)));

  private EventJson() {}

  private record Stored(long seq, String time, String type, @JsonUnwrapped Event event) {}

  /** What {@link #MAPPER} turns into the stored form. */
  public static Object stored(RunEvent entry) {
    return new Stored(
        entry.sequence(),
        entry.time().toString(),
        entry.event().getClass().getSimpleName(),
        entry.event());
  }

  public static ObjectNode write(RunEvent entry) {
    return MAPPER.valueToTree(stored(entry));
  }

  public static RunEvent read(String runId, JsonNode json) {
    Class<? extends Event> type = TYPES.get(json.path("type").asText());
    if (type == null) {
      throw new IllegalArgumentException("unknown event type '" + json.path("type").asText() + "'");
    }
    try {
      return new RunEvent(
          runId,
          json.required("seq").asLong(),
          Instant.parse(json.required("time").asText()),
          MAPPER.treeToValue(json, type));
    } catch (JsonProcessingException | DateTimeException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Jackson would read a missing {@code Optional<JsonNode>} as one that holds JSON null. */
  private static final class AbsentIsEmpty extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public JsonDeserializer<?> modifyReferenceDeserializer(
        DeserializationConfig config,
        ReferenceType type,
        BeanDescription bean,
        JsonDeserializer<?> standard) {
      return type.hasRawClass(Optional.class) ? new OptionalReader(standard) : standard;
    }
  }

  private static final class OptionalReader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    OptionalReader(JsonDeserializer<?> standard) {
      super(standard);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
      return new OptionalReader(standard);
    }

    @Override
    public Object getAbsentValue(DeserializationContext context) {
      return Optional.empty();
    }
  }
}
