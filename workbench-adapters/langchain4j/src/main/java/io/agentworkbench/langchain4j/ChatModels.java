package io.agentworkbench.langchain4j;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import io.agentworkbench.langchain4j.internal.ChatRuntime;
import io.agentworkbench.langchain4j.internal.GivenModel;
import io.agentworkbench.langchain4j.internal.GivenStream;
import io.agentworkbench.spi.AgentRuntime;

/**
 * Makes runtimes of LangChain4j chat models. Such an agent has no files and no shell: only its
 * prompt, its images and its step's Java tools.
 *
 * <p>The runtimes "anthropic", "openai" and "ollama" are found by name, and need no code.
 *
 * <p>If a server refuses a request with a response format, it is sent once more with the schema in
 * the prompt alone. Anthropic gets no response format together with a thinking level. {@code
 * doctor} checks their settings but opens no connection.
 */
public final class ChatModels {
  private ChatModels() {}

  /**
   * A runtime that calls this model. Build the model with {@code maxRetries(0)} and a long timeout,
   * as the engine retries and times calls itself. A route may name another model of the same
   * provider; the thinking level is the one that the model was built with.
   *
   * @param name the name that routes select it by
   */
  public static AgentRuntime runtime(String name, ChatModel model) {
    return new ChatRuntime(name, new GivenModel(model));
  }

  /** The same for a model that streams its text to {@link io.agentworkbench.spi.TextListener}s. */
  public static AgentRuntime streamingRuntime(String name, StreamingChatModel model) {
    return new ChatRuntime(name, new GivenStream(model));
  }
}
