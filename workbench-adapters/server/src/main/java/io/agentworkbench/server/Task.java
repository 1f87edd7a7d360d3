package io.agentworkbench.server;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.engine.RunOptions;
import java.util.Optional;

/**
 * A request for a new run.
 *
 * @param workflow a name among {@link Desk#workflows}
 * @param goal the whole input of a workflow that takes text, or else its field "goal"
 * @param options of these, every host heeds the id, the labels and the workspace
 */
public record Task(
    String workflow, Optional<String> goal, Optional<JsonNode> input, RunOptions options) {
  /** A task in a person's words. */
  public static Task withGoal(String workflow, String goal) {
    return new Task(workflow, Optional.of(goal), Optional.empty(), RunOptions.defaults());
  }

  /** A task with the workflow's input as JSON. */
  public static Task withInput(String workflow, JsonNode input) {
    return new Task(workflow, Optional.empty(), Optional.of(input), RunOptions.defaults());
  }

  /** The same task with these options. */
  public Task with(RunOptions options) {
    return new Task(workflow, goal, input, options);
  }
}
