package io.agentworkbench.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.agentworkbench.CommandResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Converts values to JSON that is the same in every JVM, and back. No other class sets up a mapper.
 */
public final class Json {
  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  // By default each thread keeps buffers of its own, and every branch of a run is a
                  // new thread.
                  .recyclerPool(JsonRecyclerPools.newBoundedPool(32))
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .addModules(
              new Jdk8Module(),
              new JavaTimeModule(),
              new SimpleModule()
                  .addSerializer(new SortedSets())
                  .addSerializer(CommandResult.class, new CommandResults())
                  // A HashSet of records that hold enums would iterate differently in each JVM.
                  .addAbstractTypeMapping(Set.class, LinkedHashSet.class)
                  // Jackson's own form is a URI, which makes a relative path absolute.
                  .addSerializer(Path.class, ToStringSerializer.instance)
                  .addDeserializer(Path.class, new StdDelegatingDeserializer<>(new ToPath()))
                  .setSerializerModifier(new Writing())
                  .setDeserializerModifier(new Defaults()))
          .enable(
              SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS,
              SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .disable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .disable(
              SerializationFeature.FAIL_ON_EMPTY_BEANS,
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .build();

  private static final ObjectWriter PRETTY =
      MAPPER.writer(
          new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                      .withArrayEmptySeparator("")
                      .withObjectEmptySeparator(""))
              .withObjectIndenter(new DefaultIndenter("  ", "\n"))
              .withArrayIndenter(new DefaultIndenter("  ", "\n")));

  // Of {"pass": false, "pass": true}, neither value can be trusted.
  private static final ObjectReader STRICT =
      MAPPER.readerFor(JsonNode.class).with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

  private Json() {}

  public static JsonNode tree(Object value) {
    return switch (value) {
      case JsonNode node -> node;
      case String text -> TextNode.valueOf(text);
      case Integer number -> IntNode.valueOf(number);
      case Boolean flag -> BooleanNode.valueOf(flag);
      default -> MAPPER.valueToTree(value);
    };
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Shape pairs T with its type.
  public static <T> T value(JsonNode json, JavaType type) {
    if (type.hasRawClass(JsonNode.class)) {
      // A copy, since the original belongs to the journal and nodes are mutable.
      return (T) json.deepCopy();
    }
    if (type.hasRawClass(String.class) && json.isTextual()) {
      return (T) json.textValue();
    }
    if (type.hasRawClass(Integer.class) && json.isInt()) {
      return (T) Integer.valueOf(json.intValue());
    }
    try {
      T value = MAPPER.treeToValue(json, type);
      if (value == null) {
        throw new IllegalArgumentException("null is not a " + type.getRawClass().getSimpleName());
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  /** Parses exactly one value, or throws {@link IllegalArgumentException}. */
  public static JsonNode parse(String text) {
    try {
      return read(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("Not valid JSON: " + e.getOriginalMessage(), e);
    }
  }

  /** Exactly one value, without a repeated key. */
  public static JsonNode read(String text) throws JsonProcessingException {
    return STRICT.readValue(text);
  }

  /** The same in any of JSON's encodings, with or without a byte order mark. */
  public static JsonNode read(InputStream bytes) throws IOException {
    return STRICT.readValue(bytes);
  }

  /** The value at which another mapper's parser stands, with its decimals exact. */
  public static JsonNode nested(JsonParser in) throws IOException {
    return STRICT.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readValue(in);
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** A tree as maps, lists, strings, numbers and booleans. */
  public static Object plain(JsonNode json) {
    return MAPPER.convertValue(json, Object.class);
  }

  /** Like {@link #plain}, for an object. */
  public static Map<String, Object> map(JsonNode object) {
    return MAPPER.convertValue(object, new TypeReference<Map<String, Object>>() {});
  }

  /**
   * A mapper for a library that binds its own types, and so expects Jackson's defaults. It takes
   * texts of any length and writes ASCII, since half a surrogate pair has no UTF-8 form.
   */
  public static ObjectMapper forLibrary() {
    return new ObjectMapper(
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build());
  }

  /** A string as it is, and anything else as indented JSON. */
  public static String text(JsonNode json) {
    try {
      return json.isTextual() || json.isInt() ? json.asText() : PRETTY.writeValueAsString(json);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  /**
   * {@code Set.of} iterates differently in each JVM, which would change prompts and fingerprints.
   */
  private static final class SortedSets extends JsonSerializer<Set<?>> {
    @Override
    @SuppressWarnings("unchecked") // A class literal cannot carry the wildcard.
    public Class<Set<?>> handledType() {
      return (Class<Set<?>>) (Class<?>) Set.class;
    }

    @Override
    public void serialize(Set<?> set, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeStartArray();
      for (JsonNode element :
          set.stream()
              .<JsonNode>map(MAPPER::valueToTree)
              .sorted(Comparator.comparing(JsonNode::toString))
              .toList()) {
        element.serialize(out, provider);
      }
      out.writeEndArray();
    }
  }

  /** A result is written as it was read, since the fingerprints of later calls may cover it. */
  private static final class CommandResults extends JsonSerializer<CommandResult> {
    @Override
    public void serialize(CommandResult result, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeStartObject();
      provider.defaultSerializeField("arguments", result.arguments(), out);
      out.writeNumberField("exitCode", result.exitCode());
      out.writeStringField("output", result.output());
      if (result.streamsKnown()) {
        out.writeStringField("stdout", result.stdout());
        out.writeStringField("stderr", result.stderr());
      }
      out.writeEndObject();
    }
  }

  private static final class ToPath extends StdConverter<String, Path> {
    @Override
    public Path convert(String text) {
      return Path.of(text);
    }
  }
}
