package io.agentworkbench.spi;

/**
 * The engine's services to a runtime during one call.
 *
 * <p>Only Workbench implements this interface. For tests, the engine has {@code FakeAgentContext}.
 */
public interface AgentContext extends CallContext {
  /** Puts a question to a person and blocks until the reply, for an agent stuck at a prompt. */
  String ask(String question) throws InterruptedException;

  /** Whether a {@link TextListener} is there, so that streaming is worth its while. */
  boolean wantsText();

  /** Hands on the next piece of the answer as the model writes it. It waits for no listener. */
  void text(String piece);
}
