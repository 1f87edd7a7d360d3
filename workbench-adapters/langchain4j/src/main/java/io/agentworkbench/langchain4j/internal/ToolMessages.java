package io.agentworkbench.langchain4j.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ChatMessageDeserializer;
import dev.langchain4j.data.message.ChatMessageSerializer;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchemaElement;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.spi.ToolSpec;
import io.agentworkbench.spi.ToolTurn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Java tools, and the turns that called them, as LangChain4j has them. */
final class ToolMessages {
  private ToolMessages() {}

  static ToolSpecification specification(ToolSpec tool) {
    JsonNode schema = tool.schema();
    JsonObjectSchema.Builder parameters =
        JsonObjectSchema.builder()
            .addProperties(raw(schema.path("properties")))
            .required(schema.path("required").valueStream().map(JsonNode::asText).toList())
            .definitions(raw(schema.path("$defs")));
    if (schema.path("additionalProperties").isBoolean()) {
      parameters.additionalProperties(schema.path("additionalProperties").asBoolean());
    }
    return ToolSpecification.builder()
        .name(tool.name())
        .description(tool.description())
        .parameters(parameters.build())
        .build();
  }

  private static Map<String, JsonSchemaElement> raw(JsonNode schemas) {
    Map<String, JsonSchemaElement> elements = new LinkedHashMap<>();
    // The schema "true", which takes anything, is one that no provider does.
    schemas
        .properties()
        .forEach(
            entry ->
                elements.put(
                    entry.getKey(),
                    JsonRawSchema.from(
                        entry.getValue().isObject() ? entry.getValue().toString() : "{}")));
    return elements;
  }

  /**
   * Adds a model's requests to its result, with what its provider wants back, such as signed
   * reasoning.
   */
  static void addRequests(AiMessage message, AgentResult.Builder result) {
    for (ToolExecutionRequest call : message.toolExecutionRequests()) {
      result.addToolRequests(
          new ToolRequest(
              Objects.toString(call.id(), ""),
              Objects.toString(call.name(), ""),
              arguments(Objects.toString(call.arguments(), ""))));
    }
    result.turnState(
        ChatMessageSerializer.messageToJson(
            AiMessage.builder()
                .thinking(message.thinking())
                .attributes(message.attributes())
                .build()));
  }

  private static JsonNode arguments(String text) {
    try {
      return text.isBlank() ? Json.object() : Json.parse(text);
    } catch (IllegalArgumentException junk) {
      return TextNode.valueOf(text);
    }
  }

  static List<ChatMessage> of(List<ToolTurn> turns) {
    List<ChatMessage> messages = new ArrayList<>();
    for (ToolTurn turn : turns) {
      List<ToolExecutionRequest> calls = new ArrayList<>();
      List<ChatMessage> results = new ArrayList<>();
      for (ToolResult result : turn.results()) {
        ToolRequest request = result.request();
        // Providers refuse one another's ids, and a history with junk in it.
        String id =
            turn.state().isPresent() && !request.id().isEmpty()
                ? request.id()
                : "call_" + messages.size() + "_" + calls.size();
        String name = request.tool().matches("[\\w-]{1,64}") ? request.tool() : "unknown";
        calls.add(
            ToolExecutionRequest.builder()
                .id(id)
                .name(name)
                .arguments(request.arguments().isObject() ? request.arguments().toString() : "{}")
                .build());
        results.add(
            ToolExecutionResultMessage.builder()
                .id(id)
                .toolName(name)
                .text(text(result) + result.remark().map(remark -> "\n\n" + remark).orElse(""))
                .isError(result.error())
                .build());
      }
      AiMessage.Builder said =
          turn.state()
              .map(
                  state -> ((AiMessage) ChatMessageDeserializer.messageFromJson(state)).toBuilder())
              .orElseGet(AiMessage::builder);
      messages.add(
          said.text(turn.text().isBlank() ? null : turn.text())
              .toolExecutionRequests(calls)
              .build());
      messages.addAll(results);
    }
    return messages;
  }

  /** Not every API has a mark for errors, or takes an empty text. */
  private static String text(ToolResult result) {
    return result.error()
        ? "Error: " + result.text()
        : result.text().isBlank() ? "(empty)" : result.text();
  }
}
