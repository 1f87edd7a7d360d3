package io.agentworkbench.spring.internal.ai;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import io.agentworkbench.langchain4j.ChatModels;
import io.agentworkbench.spi.AgentRuntime;

/** The only class that needs LangChain4j. */
public final class LangChainModels {
  private LangChainModels() {}

  public static AgentRuntime of(String name, Object model) {
    return model instanceof ChatModel blocking
        ? ChatModels.runtime(name, blocking)
        : ChatModels.streamingRuntime(name, (StreamingChatModel) model);
  }
}
