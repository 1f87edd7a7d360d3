package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.model.chat.ChatModel;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import java.util.Optional;

/** A model that the host has built. */
public record GivenModel(ChatModel chatModel) implements ModelSource {
  @Override
  public ChatModel model(AgentRequest request, AgentContext context) {
    if (request.thinking().isPresent()) {
      context.activity("The model keeps the thinking level that it was built with.");
    }
    return chatModel;
  }

  @Override
  public Optional<String> modelName() {
    return Optional.ofNullable(chatModel.defaultRequestParameters().modelName());
  }
}
