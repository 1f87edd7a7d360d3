package io.agentworkbench.cli.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.RunResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A loaded workflow, with whatever is particular about running it from the command line. */
@FunctionalInterface
public interface Launchable {
  /** It must not depend on {@code --goal} or {@code --input}, which a resume does not have. */
  Workflow<?, ?> workflow();

  static Launchable of(Workflow<?, ?> workflow) {
    return () -> workflow;
  }

  /** The input of a new run; by default what {@code --input} and {@code --goal} give. */
  default JsonNode input(Setup setup) {
    return Inputs.of(workflow(), setup);
  }

  /** What to tell the user before a new run starts, and at {@code validate}. */
  default List<String> notes() {
    return List.of();
  }

  /** What {@code validate} says about it. */
  default Validation validation() {
    return Validation.of(workflow(), notes());
  }

  /** What {@code graph} draws, for a workflow whose own steps say little, such as a script. */
  default Workflow<?, ?> outline() {
    return workflow();
  }

  /** Whether it begins with an approval because its file is new. */
  default boolean needsConfirmation() {
    return false;
  }

  /** Labels for a new run, which {@link Setup#label} gives back at a resume. Never a secret. */
  default Map<String, String> labels() {
    return Map.of();
  }

  /** Roles that it brings along. The project's configuration overrides them. */
  default List<Role> roles() {
    return List.of();
  }

  /**
   * What the progress calls the step at this path. Empty for one that is worth showing only if it
   * fails.
   */
  default Optional<String> stepName(String path) {
    return Optional.of(path);
  }

  /** Has the last word on the engine that runs it, for example to add its tools. */
  default void customize(WorkbenchBuilder engine) {}

  /**
   * What to print for people when the run stops, in place of its output. {@code show} asks too,
   * with the output as JSON, so read that through {@link Shape#toJson}.
   */
  default Optional<String> summary(RunResult<?> result) {
    return Optional.empty();
  }

  /** The commands that take a stopped run further, once its questions have their replies. */
  default List<RunText.Advice> next(RunResult<?> result, Setup setup) {
    return RunText.next(result, setup);
  }

  /** Adds keys to what {@code --json} prints when the run stops. */
  default void describe(RunResult<?> result, ObjectNode json) {}

  default int exitCode(RunResult<?> result) {
    return Exit.of(result);
  }
}
