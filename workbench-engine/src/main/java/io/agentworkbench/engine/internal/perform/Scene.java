package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.run.AgentText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The run that an effect belongs to. */
public interface Scene {
  String runId();

  Map<String, String> labels();

  Workplaces places();

  /** Whether anyone listens to agents' text. */
  boolean wantsText();

  void text(AgentText text);

  /** Whether an earlier call of the step has produced the file. */
  boolean delivered(String step, String path);

  /** Reports activity, an artifact or a worktree. */
  void record(Event event);

  RunResult<?> picture();

  /** The run's notes as of now, where a running call can learn of them. */
  List<Event.NoteAdded> notes();

  /** Asks a person on behalf of a running call, and blocks until the reply. */
  String ask(Call call, String question) throws InterruptedException;

  /** What agents' tools keep open between their calls. */
  default SharedByTools sharedByTools() {
    throw new WorkbenchException(
        "on a cluster, tool calls may run on different workers and can keep nothing open. Run this workflow on the local engine.");
  }

  /** Serves a running agent's tool call. Empty if that must wait until its call has ended. */
  default Optional<ToolResult> callTool(Call call, ToolRequest request)
      throws InterruptedException {
    return Optional.empty();
  }
}
