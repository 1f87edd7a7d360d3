package io.agentworkbench.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunSummary;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The workflows and runs behind a {@link WorkflowServer}, for a host whose workflows change or need
 * engines of their own. Every argument comes from a model. A {@link WorkbenchException} goes back
 * to that model as a refusal. Methods may be called by several threads at once.
 */
public interface WorkflowHost extends AutoCloseable {
  /** Work that a model puts forward, and that a person confirms before it runs. */
  enum Proposal {
    /** A goal, as text, for which a plan is drafted. */
    PLAN,
    /** A text for the intents. */
    MESSAGE,
    /** An object with a script's text as "script", and any "args". */
    SCRIPT
  }

  /** Those that {@link #propose} takes. Each adds a tool. */
  default Set<Proposal> proposals() {
    return Set.of();
  }

  /** Starts a run that asks for the person's approval before it carries the proposal out. */
  default RunHandle<?> propose(Proposal kind, JsonNode input) {
    throw new WorkbenchException("This server takes no " + kind + ". Use start_workflow.");
  }

  /** The descriptions by name. */
  Map<String, String> workflows();

  /** The workflow that {@link #start} would run for this name. */
  Workflow<?, ?> workflow(String name);

  /**
   * The fields of its input that the model may give only with the person's consent, such as one
   * that replaces the checks.
   */
  default Set<String> reservedInputs(String name) {
    return Set.of();
  }

  /** Starts a run under the host's own limits, and returns at once. */
  RunHandle<?> start(String name, Optional<String> goal, Optional<JsonNode> input);

  /**
   * Resumes a run under the limits that it has, and returns at once. A run that this object has
   * started or resumed must keep the definition that it had then, as the model may have edited an
   * approval out of its file.
   */
  RunHandle<?> resume(String runId);

  /** A client for reading and cancelling runs. */
  WorkbenchClient workbench();

  /** Whether the model may see and act on this run of the store. */
  default boolean shows(RunResult<?> run) {
    return true;
  }

  /** False if {@link #shows} is sure to be, so that a list need not read the run's journal. */
  default boolean mayShow(RunSummary run) {
    return true;
  }

  /** The workflow's own words on a run that has stopped. */
  default Optional<String> summary(RunResult<?> run) {
    return Optional.empty();
  }

  /** What a person types to give the {@code workbench} command these arguments, if they have it. */
  default Optional<String> commandLine(String... arguments) {
    return Optional.empty();
  }

  /** Closes its engines, which suspends their runs. */
  @Override
  void close();
}
