package io.agentworkbench.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.spring.internal.json.Jackson3Module;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.std.ToStringSerializer;

class Jackson3TypesTest {
  record Line(@JsonSerialize(using = ToStringSerializer.class) long cents) {}

  record Order(List<Line> lines) {}

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  @tools.jackson.databind.annotation.JsonNaming(SnakeCaseStrategy.class)
  record Both(String orderId) {}

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  record InNoWorkflow(String orderId) {}

  private final JsonMapper mapper = JsonMapper.builder().addModule(new Jackson3Module()).build();

  private static <T> void define(Class<T> type) {
    Workflow.define("echo", type, type, (flow, input) -> input);
  }

  private Reply reply(String json) {
    return mapper.readValue(json.replace('\'', '"'), Reply.class);
  }

  @Test
  void aReplyMayLackItsCommentButNothingElse() {
    assertThat(reply("{'kind':'APPROVED','by':'ada'}")).isEqualTo(Reply.approve("ada"));
    assertThatThrownBy(() -> reply("{'by':'ada'}")).hasMessageContaining("'kind' (one of [VALUE");
    assertThatThrownBy(() -> reply("{'kind':'CHANGES_WANTED','by':'ada','comment':'Shorter'}"))
        .hasMessageContaining("comment as 'value'");
    assertThatThrownBy(() -> reply("{'kind':'APPROVED'}")).hasMessageContaining("who gave it");
  }

  @Test
  void anAnnotationThatTheEngineWouldMissIsRefusedAtAnyDepth() {
    assertThatThrownBy(() -> define(Order.class))
        .isInstanceOf(DefinitionException.class)
        .hasMessageContainingAll(
            "Order.lines", "@tools.jackson.databind.annotation.JsonSerialize is for Jackson 3");
  }

  @Test
  void aTypeWithBothIsTheSameEverywhere() {
    define(Both.class);

    assertThat(mapper.writeValueAsString(new Both("A")))
        .isEqualTo(Shape.toJson(new Both("A")).toString())
        .contains("order_id");
  }

  @Test
  void theApplicationsOtherTypesAreLeftAlone() {
    assertThat(mapper.writeValueAsString(new InNoWorkflow("A"))).contains("orderId");
  }
}
