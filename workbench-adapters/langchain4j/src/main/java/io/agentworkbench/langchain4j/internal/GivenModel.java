package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.model.chat.ChatModel;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.CallContext;
import java.util.Optional;

/** A model that the host has built. */
public record GivenModel(ChatModel chatModel) implements ModelSource {
  @Override
  public ChatModel model(AgentRequest request, CallContext context) {
    if (request.thinking().isPresent()) {
      context.activity("The model keeps the thinking level that it was built with.");
    }
    return chatModel;
  }

  @Override
  public Optional<String> family() {
    return Optional.ofNullable(chatModel.defaultRequestParameters().modelName())
        .flatMap(ModelFamilies::of);
  }

  @Override
  public String signIn() {
    return "build the chat model with a valid API key";
  }
}
