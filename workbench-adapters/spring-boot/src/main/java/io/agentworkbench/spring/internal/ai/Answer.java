package io.agentworkbench.spring.internal.ai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.ToolRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** What a model says, gathered from one response or from the pieces of a stream. */
final class Answer {
  private static final boolean CACHE_KNOWN =
      ClassUtils.hasMethod(
          org.springframework.ai.chat.metadata.Usage.class, "getCacheReadInputTokens");

  private final Failures failures;
  private final StringBuilder text = new StringBuilder();
  private final List<ToolRequest> requests = new ArrayList<>();
  private final Map<String, Object> state = new HashMap<>();
  private Usage usage = Usage.unknown();
  private Optional<String> model = Optional.empty();
  private String reason = "";
  private boolean begun;

  Answer(Failures failures) {
    this.failures = failures;
  }

  /** Gives the text that is new. */
  String add(ChatResponse response) {
    begun = true;
    int before = text.length();
    response.getResults().forEach(this::add);
    if (StringUtils.hasText(response.getMetadata().getModel())) {
      model = Optional.of(response.getMetadata().getModel());
    }
    note(response.getMetadata().getUsage());
    return text.substring(before);
  }

  private void add(Generation generation) {
    AssistantMessage message = generation.getOutput();
    Map<String, Object> metadata = message.getMetadata();
    // Some providers give their thinking as a message like any other.
    if (!metadata.containsKey("signature")
        && !Objects.equals(metadata.get("isThought"), true)
        && !Objects.equals(metadata.get("thinking"), true)) {
      text.append(Objects.toString(message.getText(), ""));
    }
    for (AssistantMessage.ToolCall call : message.getToolCalls()) {
      requests.add(
          new ToolRequest(
              Objects.toString(call.id(), ""),
              Objects.toString(call.name(), ""),
              arguments(Objects.toString(call.arguments(), ""))));
    }
    for (String key : Messages.STATE) {
      Optional.ofNullable(metadata.get(key))
          .filter(value -> !value.toString().isEmpty())
          .ifPresent(value -> state.put(key, value));
    }
    String said = Objects.toString(generation.getMetadata().getFinishReason(), "");
    // OpenAI's client has a word of its own for a piece without a reason.
    if (!said.isBlank() && !said.equals("_UNKNOWN")) {
      reason = said;
    }
  }

  /** Spring AI says zero where nothing was reported, and no request has no input. */
  private void note(org.springframework.ai.chat.metadata.Usage used) {
    long input = count(used.getPromptTokens());
    if (input == 0) {
      return;
    }
    // Some servers leave thinking, which is paid for, out of all but the total.
    long output = Math.max(count(used.getCompletionTokens()), count(used.getTotalTokens()) - input);
    long read = CACHE_KNOWN ? count(used.getCacheReadInputTokens()) : 0;
    long written = CACHE_KNOWN ? count(used.getCacheWriteInputTokens()) : 0;
    // Anthropic leaves the cache out of its input.
    boolean apart = model.filter(name -> name.contains("claude")).isPresent() && !isOpenAi(used);
    usage = Usage.tokens(apart ? input + read + written : input, output).withCache(read, written);
  }

  private static boolean isOpenAi(org.springframework.ai.chat.metadata.Usage used) {
    Object own = used.getNativeUsage();
    return own != null && own.getClass().getName().contains("openai");
  }

  private static long count(@Nullable Number tokens) {
    return tokens == null ? 0 : tokens.longValue();
  }

  private static JsonNode arguments(String text) {
    try {
      return text.isBlank() ? Json.object() : Json.parse(text);
    } catch (IllegalArgumentException junk) {
      return TextNode.valueOf(text);
    }
  }

  boolean begun() {
    return begun;
  }

  /** A client completes a stream that was closed half-way like a whole one, but for the reason. */
  boolean ended() {
    return !reason.isEmpty();
  }

  Usage usage() {
    return usage;
  }

  AgentResult result(boolean hasTools) {
    if (reason.matches("(?i).*(length|max_tokens|context_window).*")) {
      throw failures.of(
          Kind.CALL,
          "ran out of output tokens: raise the model's 'max-tokens' or ask for less",
          usage);
    }
    if (reason.matches("(?i).*(filter|refusal|safety|recitation|prohibited|guardrail).*")
        || (requests.isEmpty() ? text.isEmpty() : !hasTools)) {
      throw failures.of(
          Kind.CALL, "gave no whole answer (" + reason + "): reword or shorten the prompt", usage);
    }
    return AgentResult.builder()
        .text(text.toString())
        .usage(usage)
        .model(model)
        .toolRequests(requests)
        .turnState(requests.isEmpty() ? Optional.empty() : Optional.of(Json.tree(state).toString()))
        .build();
  }
}
