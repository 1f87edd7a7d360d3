package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.model.chat.ChatModel;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import java.util.List;
import java.util.Optional;

/** Where a runtime gets its chat model. */
public interface ModelSource {
  /** The model for one call. */
  ChatModel model(AgentRequest request, AgentContext context);

  /** The model for routes that name none. */
  Optional<String> modelName();

  default Optional<String> family() {
    return modelName().flatMap(ModelFamilies::of);
  }

  /** What a user does about refused credentials. */
  default String signIn() {
    return "build the chat model with a valid API key";
  }

  /** What keeps it from working, found without a connection. */
  default List<String> problems() {
    return List.of();
  }

  default Optional<String> account() {
    return Optional.empty();
  }

  /** The text without the key, which providers quote in their errors. */
  default String masked(String text) {
    return text;
  }
}
