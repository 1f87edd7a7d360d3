package io.agentworkbench.agents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.json.ObjectSchema;
import org.junit.jupiter.api.Test;

class ObjectSchemaTest {
  private static final String CLOSED = "'type':'object','additionalProperties':false,";

  @Test
  void anObjectLosesOnlyItsDialect() {
    ObjectSchema schema = ObjectSchema.of(json("{'$schema':'x','type':'object'}"));

    assertThat(schema.schema()).isEqualTo(json("{'type':'object'}"));
    assertThat(schema.unwrap(json("{'value':1}"))).isEqualTo(json("{'value':1}"));
  }

  @Test
  void anotherRootIsWrappedAndItsReferencesStillHold() {
    String text =
        "{'anyOf':[{'$ref':'#/$defs/a'},{'items':{'$ref':'#'}}],'$defs':{'a':{'$ref':'#/anyOf/1'}}}";
    JsonNode original = json(text);

    ObjectSchema schema = ObjectSchema.of(original);

    assertThat(schema.schema().findValuesAsText("$ref"))
        .containsExactly("#/properties/value/anyOf/1", "#/$defs/a", "#/properties/value")
        .noneMatch(target -> schema.schema().at(target.substring(1)).isMissingNode());
    assertThat(schema.unwrap(json("{'value':[1]}"))).isEqualTo(json("[1]"));
    assertThat(original).isEqualTo(json(text));
  }

  @Test
  void isStrictOnlyWhenEveryObjectIsClosedAndAllItsPropertiesAreRequired() {
    String properties = "'properties':{'a':{'type':['string','null']}}";

    assertThat(strict("{" + CLOSED + properties + ",'required':['a']}")).isTrue();
    assertThat(strict("{'type':'array','items':{'type':'string'}}")).isTrue();
    assertThat(strict("{" + CLOSED + properties + "}")).isFalse();
    assertThat(strict("{'type':'array','items':{'type':'object'}}")).isFalse();
    assertThat(strict("{'type':'string','not':{}}")).isFalse();
    assertThat(strict("true")).isFalse();
  }

  private static boolean strict(String schema) {
    return ObjectSchema.of(json(schema)).strict();
  }

  private static JsonNode json(String text) {
    return ProgramJson.parse(text.replace('\'', '"')).orElseThrow();
  }
}
