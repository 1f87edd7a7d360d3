package io.agentworkbench.server;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.RunResult;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The workflows and engines behind a {@link Desk}, for a host whose workflows change or need
 * engines of their own. Several threads call it at once, and no method waits for a run. The message
 * of a {@link io.agentworkbench.WorkbenchException} is shown to the person.
 */
public interface RunHost {
  /** The descriptions of what can be started, by name. */
  Map<String, String> workflows();

  /** The workflow that {@link #start} would run for this name. */
  Workflow<?, ?> workflow(String name);

  /** Reads runs, and takes replies and notes. */
  WorkbenchClient runs();

  /** Starts a run and returns its id. */
  String start(Task task);

  /** Resumes a run because a person asks for that. */
  void resume(String runId, ResumeOptions options);

  /** Sees to it that a run acts on the reply that it has just been given. */
  default void answered(String runId) {}

  /** Asks a run to stop. */
  default void cancel(String runId) {
    runs().cancel(runId);
  }

  /** Why a run that should go on by itself does not, if the host knows. */
  default Optional<String> obstacle(String runId) {
    return Optional.empty();
  }

  /**
   * When the host will resume a run that has failed, unless it is {@linkplain #cancel told not to}.
   */
  default Optional<Instant> nextTry(RunResult<?> run) {
    return Optional.empty();
  }

  /** The workflow's own words on a run that has stopped. */
  default Optional<String> summary(RunResult<?> run) {
    return Optional.empty();
  }
}
