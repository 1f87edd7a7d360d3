package io.agentworkbench.spring.internal.ai;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.spi.ToolTurn;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.MimeType;

/** A request and its turns so far, as Spring AI has them. */
final class Messages {
  /** The parts of a turn's metadata that providers want back. */
  static final List<String> STATE =
      List.of("reasoningContent", "openai.tool_calls.additional_properties", "thoughtSignatures");

  private Messages() {}

  static List<Message> of(AgentRequest request, Failures failures) {
    List<Message> messages = new ArrayList<>();
    String prompt = request.prompt();
    String instructions = request.instructions().orElse("");
    if (!instructions.isBlank() && prompt.startsWith(instructions + "\n\n")) {
      messages.add(new SystemMessage(instructions));
      prompt = prompt.substring(instructions.length() + 2);
    }
    List<Media> images =
        request.images().stream()
            .map(file -> image(request.workspace().resolve(file), failures))
            .toList();
    messages.add(UserMessage.builder().text(prompt).media(images).build());
    request.turns().forEach(turn -> add(turn, messages));
    return messages;
  }

  private static Media image(Path file, Failures failures) {
    String type = URLConnection.guessContentTypeFromName(file.getFileName().toString());
    if (type == null || !type.startsWith("image/") || !Files.isReadable(file)) {
      throw failures.of(Kind.CALL, "cannot read " + file + " as an image", Usage.unknown());
    }
    return new Media(MimeType.valueOf(type), new FileSystemResource(file));
  }

  private static void add(ToolTurn turn, List<Message> messages) {
    List<AssistantMessage.ToolCall> calls = new ArrayList<>();
    List<ToolResponseMessage.ToolResponse> responses = new ArrayList<>();
    for (ToolResult result : turn.results()) {
      ToolRequest asked = result.request();
      // Providers refuse one another's ids, and a history with junk in it.
      boolean ownId = turn.state().isPresent() && !asked.id().isEmpty();
      String id = ownId ? asked.id() : "call_" + messages.size() + "_" + calls.size();
      String tool = asked.tool().matches("[\\w-]{1,64}") ? asked.tool() : "unknown";
      String arguments = asked.arguments().isObject() ? asked.arguments().toString() : "{}";
      String text = (result.error() ? "Error: " : "") + result.text();
      calls.add(new AssistantMessage.ToolCall(id, "function", tool, arguments));
      responses.add(
          new ToolResponseMessage.ToolResponse(
              id,
              tool,
              (text.isBlank() ? "(empty)" : text)
                  + result.remark().map("\n\n"::concat).orElse("")));
    }
    messages.add(
        AssistantMessage.builder()
            .content(turn.text())
            .toolCalls(calls)
            .properties(turn.state().map(Messages::metadata).orElse(Map.of()))
            .build());
    messages.add(ToolResponseMessage.builder().responses(responses).build());
  }

  private static Map<String, Object> metadata(String state) {
    Map<String, Object> metadata = new HashMap<>(Json.map(Json.parse(state)));
    if (metadata.get("thoughtSignatures") instanceof List<?> encoded) {
      metadata.put(
          "thoughtSignatures",
          encoded.stream().map(bytes -> Base64.getDecoder().decode(bytes.toString())).toList());
    }
    return metadata;
  }
}
