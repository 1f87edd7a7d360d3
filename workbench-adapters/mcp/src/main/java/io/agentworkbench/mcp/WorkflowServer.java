package io.agentworkbench.mcp;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.mcp.internal.Connection;
import io.agentworkbench.mcp.internal.EngineHost;
import io.agentworkbench.spi.QuestionHandler;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Serves workflows to one Model Context Protocol client, whose model can list, start, inspect,
 * steer, cancel and resume them and read what they produce. Questions go to the person by
 * elicitation. No tool replies to a question, accepts a breach or changes a limit. Immutable.
 *
 * <pre>{@code
 * WorkflowServer.of(Workbench.builder().runtime("claude-code").workspace(repo), List.of(ship))
 *     .serve(System.in, System.out);
 * }</pre>
 *
 * <p>{@code start_workflow} returns at once, and {@code inspect_run} waits up to 50 seconds. Text
 * comes in pages of 20,000 characters, and an image may have 3 MiB. Long lists and texts are cut,
 * and say how much is left out. A request before the handshake, as the protocol's 2026-07-28
 * revision sends, gets an error.
 */
public final class WorkflowServer {
  private static final int DEFAULT_STARTS = 25;

  private final Function<QuestionHandler, WorkflowHost> host;
  private final String person;
  private final int maxStarts;

  private WorkflowServer(
      Function<QuestionHandler, WorkflowHost> host, String person, int maxStarts) {
    this.host = host;
    this.person = person;
    this.maxStarts = maxStarts;
  }

  /**
   * Serves these workflows and their runs. The model chooses a run's whole input.
   *
   * @param engine gets the server's question handler, and is built and closed by {@link #serve}
   * @throws WorkbenchException if two workflows have one name
   */
  public static WorkflowServer of(
      WorkbenchBuilder engine, List<? extends Workflow<?, ?>> workflows) {
    Map<String, Workflow<?, ?>> byName = EngineHost.byName(workflows);
    return of(questions -> new EngineHost(engine.questions(questions).build(), byName));
  }

  /**
   * Serves these workflows through a client, such as a cluster's, which {@link #serve} closes. The
   * person is shown no forms then, and replies by your own means.
   */
  public static WorkflowServer of(
      WorkbenchClient client, List<? extends Workflow<?, ?>> workflows) {
    EngineHost host = new EngineHost(client, EngineHost.byName(workflows));
    return of(questions -> host);
  }

  /**
   * Serves what a host of your own offers.
   *
   * @param host makes one for a connection, whose engines must use the given question handler
   */
  public static WorkflowServer of(Function<QuestionHandler, WorkflowHost> host) {
    return new WorkflowServer(host, System.getProperty("user.name"), DEFAULT_STARTS);
  }

  /** Whom replies are recorded for, beside the client's name; by default the system's user. */
  public WorkflowServer withPerson(String name) {
    return new WorkflowServer(host, name, maxStarts);
  }

  /**
   * How often the model may start or resume a run in one connection; 25 by default. Limits are for
   * one run, so this is what bounds the total.
   */
  public WorkflowServer withMaxStarts(int starts) {
    if (starts < 0) {
      throw new WorkbenchException("The number of starts cannot be negative: " + starts + ".");
    }
    return new WorkflowServer(host, person, starts);
  }

  /**
   * Speaks the protocol's stdio transport until {@code in} ends, {@code out} breaks or the thread
   * is interrupted. Then it suspends the runs that it drives, and returns. Nothing else may write
   * to {@code out}, so send your logs to standard error.
   *
   * @throws WorkbenchException if {@code in} is the standard input of a process that a run started.
   *     That run's agent would be the client too, and could answer the forms that are meant for the
   *     person
   */
  public void serve(InputStream in, OutputStream out) {
    if (in.equals(System.in) && Workbench.startedByRun()) {
      throw new WorkbenchException(
          "This MCP server was started by a step of a run, which may not start, resume or answer runs. Start it from your own client.");
    }
    Connection.serve(host, person, maxStarts, in, out);
  }
}
