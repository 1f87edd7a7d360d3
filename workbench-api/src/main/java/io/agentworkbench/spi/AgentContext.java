package io.agentworkbench.spi;

import io.agentworkbench.agent.Usage;
import java.nio.file.Path;
import java.util.Optional;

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

  /**
   * What people have told the agent since the prompt and the last such text, ready to send. It does
   * not block, and is cheap to poll. Only for a runtime with {@link Capability#NOTES}.
   */
  Optional<String> nextNote();

  /** Confirms that a text from {@link #nextNote} has entered the model's conversation. */
  void noteSeen(String text);

  /**
   * Says how far the call has got, in case it is interrupted. The latest report counts.
   *
   * @param session where the work can go on; it comes back as {@link
   *     AgentRequest#unfinishedSession}
   * @param usage all that this call has used so far
   */
  void reached(Optional<String> session, Usage usage);

  /**
   * Calls one of the request's {@linkplain AgentRequest#hostTools Java tools}, and blocks until it
   * ends. If it has to wait, as for a person, the result tells the agent to end its turn, and the
   * runtime is called again with the outcome among the {@linkplain AgentRequest#turns turns}.
   */
  ToolResult callTool(ToolRequest request) throws InterruptedException;

  /** Lets the processes that this call launches from now on read a folder, even in the sandbox. */
  void expose(Path folder);
}
