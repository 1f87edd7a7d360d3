package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import java.util.Optional;

/** A streaming model that the host has built. */
public record GivenStream(StreamingChatModel chatModel) implements ModelSource {
  @Override
  public ChatModel model(AgentRequest request, AgentContext context) {
    return new GivenModel(new Streamed(chatModel, context, false)).model(request, context);
  }

  @Override
  public Optional<String> modelName() {
    return Optional.ofNullable(chatModel.defaultRequestParameters().modelName());
  }
}
