package io.agentworkbench.langchain4j.internal;

import static dev.langchain4j.model.chat.Capability.RESPONSE_FORMAT_JSON_SCHEMA;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.exception.InvalidRequestException;
import dev.langchain4j.exception.UnsupportedFeatureException;
import dev.langchain4j.model.anthropic.AnthropicTokenUsage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchema;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiTokenUsage;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request to a chat model for each call. */
public final class ChatRuntime implements AgentRuntime {
  private final String name;
  private final ModelSource source;
  private final ApiFailures failures;

  public ChatRuntime(String name, ModelSource source) {
    this.name = name;
    this.source = source;
    this.failures = new ApiFailures(name, source);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(
        Capability.SCHEMA,
        Capability.READ_ONLY,
        Capability.IMAGES,
        Capability.TOOLS,
        Capability.TURN_LIMIT);
  }

  @Override
  public Optional<String> defaultModel() {
    return source.modelName();
  }

  @Override
  public boolean needsPrices() {
    return true;
  }

  @Override
  public Optional<String> family() {
    return source.family();
  }

  @Override
  public Optional<String> refusal(Role role) {
    String tools =
        Stream.concat(role.tools().stream(), role.onlyTools().stream().flatMap(List::stream))
            .distinct()
            .collect(joining(", "));
    return tools.isEmpty()
        ? Optional.empty()
        : Optional.of("has no tools of its own, so it cannot give its agent " + tools);
  }

  @Override
  public Optional<String> account() {
    return source.account();
  }

  @Override
  public List<String> diagnose() {
    return source.problems();
  }

  @Override
  public AgentResult call(AgentRequest request, AgentContext context) throws InterruptedException {
    ChatModel model = source.model(request, context);
    List<ChatMessage> messages = new ArrayList<>(messages(request));
    messages.addAll(ToolMessages.of(request.turns()));
    ChatRequest.Builder chat = ChatRequest.builder().messages(messages);
    if (!request.hostTools().isEmpty()) {
      chat.toolSpecifications(
          request.hostTools().stream().map(ToolMessages::specification).toList());
    }
    request.model().ifPresent(chat::modelName);
    ChatResponse response;
    try {
      response = send(model, chat, request, context);
    } catch (RuntimeException e) {
      throw failures.sort(e);
    }
    return result(
        response,
        !model.defaultRequestParameters().stopSequences().isEmpty(),
        !request.hostTools().isEmpty());
  }

  private static ChatResponse send(
      ChatModel model, ChatRequest.Builder chat, AgentRequest request, CallContext context) {
    ChatRequest plain = chat.build();
    // Many servers hold every response to the format, which leaves the model no way to call a tool.
    Optional<ResponseFormat> format =
        request
            .schema()
            .filter(unused -> request.hostTools().isEmpty())
            .flatMap(ChatRuntime::format);
    if (format.isPresent() && model.supportedCapabilities().contains(RESPONSE_FORMAT_JSON_SCHEMA)) {
      try {
        return model.chat(chat.responseFormat(format.get()).build());
      } catch (ContentFilteredException e) {
        // The model has read the prompt and declined, which is paid for and no fault of the schema.
        throw e;
      } catch (InvalidRequestException | UnsupportedFeatureException e) {
        // Each provider takes its own subset of JSON Schema, and a refusal costs nothing.
        context.activity(
            "The request was refused, and goes again with its schema in the prompt only.");
      }
    }
    return model.chat(plain);
  }

  /** Providers take only objects. */
  private static Optional<ResponseFormat> format(JsonNode schema) {
    if (!(schema instanceof ObjectNode object) || !object.path("type").asText().equals("object")) {
      return Optional.empty();
    }
    JsonRawSchema root = JsonRawSchema.from(object.deepCopy().remove(Set.of("$schema")).toString());
    return Optional.of(
        ResponseFormat.builder()
            .type(ResponseFormatType.JSON)
            .jsonSchema(JsonSchema.builder().name("answer").rootElement(root).build())
            .build());
  }

  /** If a runtime around this one has rewritten the prompt, that goes as it is. */
  private List<ChatMessage> messages(AgentRequest request) {
    String instructions = request.instructions().orElse("");
    String head = instructions + "\n\n";
    return instructions.isBlank() || !request.prompt().startsWith(head)
        ? List.of(message(request, request.prompt()))
        : List.of(
            SystemMessage.from(instructions),
            message(request, request.prompt().substring(head.length())));
  }

  private UserMessage message(AgentRequest request, String prompt) {
    // Also beside a response format, which some servers enforce without showing it to the model.
    String format =
        request
            .schema()
            .map(s -> "\n\nAnswer with only JSON that fits this schema:\n" + s)
            .orElse("");
    List<Content> contents = new ArrayList<>();
    contents.add(TextContent.from(prompt + format));
    request.images().forEach(file -> contents.add(image(request.workspace().resolve(file))));
    return UserMessage.from(contents);
  }

  private ImageContent image(Path file) {
    String type = URLConnection.getFileNameMap().getContentTypeFor(file.getFileName().toString());
    if (type == null || !type.startsWith("image/")) {
      throw failures.of(
          Kind.CALL, "cannot send " + file + ": name it as an image.", Usage.unknown());
    }
    try {
      return ImageContent.from(Base64.getEncoder().encodeToString(Files.readAllBytes(file)), type);
    } catch (IOException e) {
      throw failures.of(Kind.CALL, "cannot read the image " + file + ".", Usage.unknown());
    }
  }

  private AgentResult result(ChatResponse response, boolean hasStopSequences, boolean hasTools) {
    Usage usage = usage(response.tokenUsage());
    String text = response.aiMessage().text();
    if (response.finishReason() == FinishReason.LENGTH) {
      throw failures.of(
          Kind.CALL, "ran out of output tokens: raise 'maxTokens' or ask for less.", usage);
    }
    // OTHER is all that LangChain4j tells of a refusal in mid-answer, or a full context window.
    if ((response.aiMessage().hasToolExecutionRequests() ? !hasTools : text == null)
        || (response.finishReason() == FinishReason.OTHER && !hasStopSequences)
        || response.finishReason() == FinishReason.CONTENT_FILTER) {
      throw failures.of(
          Kind.CALL,
          "gave no whole answer (" + response.finishReason() + "): reword or shorten the prompt.",
          usage);
    }
    AgentResult.Builder result = AgentResult.builder();
    if (response.aiMessage().hasToolExecutionRequests()) {
      ToolMessages.addRequests(response.aiMessage(), result);
    }
    return result
        .text(Objects.toString(text, ""))
        .usage(usage)
        .model(Optional.ofNullable(response.modelName()).filter(model -> !model.isBlank()))
        .build();
  }

  private static Usage usage(@Nullable TokenUsage used) {
    if (used == null) {
      return Usage.unknown();
    }
    OptionalLong input = count(used.inputTokenCount());
    long read = 0;
    long written = 0;
    if (input.isPresent() && used instanceof AnthropicTokenUsage anthropic) {
      read = count(anthropic.cacheReadInputTokens()).orElse(0);
      written = count(anthropic.cacheCreationInputTokens()).orElse(0);
      // Anthropic alone leaves the cache out of its input.
      input = OptionalLong.of(input.getAsLong() + read + written);
    } else if (used instanceof OpenAiTokenUsage openAi && openAi.inputTokensDetails() != null) {
      read = count(openAi.inputTokensDetails().cachedTokens()).orElse(0);
      written = count(openAi.inputTokensDetails().cacheWriteTokens()).orElse(0);
    }
    OptionalLong output = count(used.outputTokenCount());
    // Some compatible servers leave thinking, which is paid for, out of all but the total.
    if (used instanceof OpenAiTokenUsage && input.isPresent() && output.isPresent()) {
      output =
          OptionalLong.of(
              Math.max(
                  output.getAsLong(), count(used.totalTokenCount()).orElse(0) - input.getAsLong()));
    }
    return new Usage(input, output, Optional.empty(), read, written);
  }

  private static OptionalLong count(@Nullable Integer tokens) {
    return tokens == null ? OptionalLong.empty() : OptionalLong.of(tokens);
  }
}
