package io.agentworkbench.spring.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.json.JacksonAnnotations;
import io.agentworkbench.internal.json.Json;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.Version;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.Deserializers;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.Serializers;

/**
 * Gives a Jackson 3 mapper the {@link Forms}. So too for what it would otherwise get wrong: Jackson
 * 2's trees, which it takes for beans, and workflows' types with annotations that it cannot see.
 */
public final class Jackson3Module extends JacksonModule {
  private static final JsonFactory TEXT = new JsonFactory();

  @Override
  public String getModuleName() {
    return "workbench";
  }

  @Override
  public Version version() {
    return Version.unknownVersion();
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addSerializers(
        new Serializers() {
          @Override
          public @Nullable ValueSerializer<?> findSerializer(
              SerializationConfig config,
              JavaType type,
              BeanDescription.Supplier bean,
              JsonFormat.Value format) {
            return handled(type.getRawClass()) ? new Writer() : null;
          }

          @Override
          public @Nullable ValueSerializer<?> findEnumSerializer(
              SerializationConfig config,
              JavaType type,
              BeanDescription.Supplier bean,
              JsonFormat.Value format) {
            return findSerializer(config, type, bean, format);
          }
        });
    context.addDeserializers(
        new Deserializers() {
          @Override
          public @Nullable ValueDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
            return handled(type.getRawClass()) ? new Reader(type) : null;
          }

          @Override
          public @Nullable ValueDeserializer<?> findEnumDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
            return findBeanDeserializer(type, config, bean);
          }

          @Override
          public boolean hasDeserializerFor(DeserializationConfig config, Class<?> type) {
            return handled(type);
          }
        });
  }

  private static boolean handled(Class<?> type) {
    return Forms.ours(type)
        || JsonNode.class.isAssignableFrom(type)
        || JacksonAnnotations.needsJackson2(type);
  }

  private static final class Writer extends ValueSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator out, SerializationContext context) {
      context.writeValue(out, Forms.write(value));
    }

    /** The form has the subtype's name in it. */
    @Override
    public void serializeWithType(
        Object value, JsonGenerator out, SerializationContext context, TypeSerializer tag) {
      serialize(value, out, context);
    }
  }

  private static final class Reader extends ValueDeserializer<Object> {
    private final JavaType type;

    Reader(JavaType type) {
      this.type = type;
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) {
      try {
        JsonNode json = Json.parse(text(in));
        return type.hasGenericTypes()
            ? Json.value(
                json, Json.MAPPER.getTypeFactory().constructFromCanonical(type.toCanonical()))
            : Forms.read(json, type.getRawClass());
      } catch (IllegalArgumentException e) {
        return context.reportInputMismatch(type, "%s", e.getMessage());
      }
    }

    @Override
    public Object deserializeWithType(
        JsonParser in, DeserializationContext context, TypeDeserializer tag) {
      return deserialize(in, context);
    }

    /** Token by token, since a tree would round decimals to doubles. */
    private static String text(JsonParser in) {
      StringWriter text = new StringWriter();
      try (JsonGenerator out = TEXT.createGenerator(ObjectWriteContext.empty(), text)) {
        out.copyCurrentStructureExact(in);
      }
      return text.toString();
    }
  }
}
