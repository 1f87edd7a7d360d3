package io.agentworkbench.spi;

import java.io.IOException;
import java.util.Map;

/**
 * The engine's services to one running call. Any thread may use them until the call returns.
 *
 * <p>Only Workbench implements this interface. For tests, the engine has {@code FakeAgentContext}.
 */
public interface CallContext {
  /** Set for every launched process, so that a program can tell that the engine started it. */
  String CALL_VARIABLE = "WORKBENCH_CALL";

  /** The run that the call belongs to. */
  String runId();

  /** The labels that the run was given, such as its tenant. */
  Map<String, String> labels();

  /** The step's path. */
  String step();

  /**
   * The same for every delivery of this call. A task or command that ended without a result keeps
   * it when the run is resumed, unless the resume is {@code from} that step.
   */
  String idempotencyKey();

  /**
   * Reports a line of progress. {@link Secrets} are masked. Very long lines, and lines past the
   * first thousand, are cut.
   */
  void activity(String text);

  /**
   * Keeps diagnostic output with the call. {@link Secrets} are masked, and only the end of a long
   * one is kept.
   */
  void stderr(String text);

  /**
   * Starts a process that cannot outlive the call. It and its descendants are ended when the call
   * returns, times out or is cancelled, and after a crash before the run is resumed or another
   * takes its working tree. An agent's process and a command's are confined as the run asks; an
   * action's own is not.
   */
  Process launch(ProcessBuilder process) throws IOException;
}
