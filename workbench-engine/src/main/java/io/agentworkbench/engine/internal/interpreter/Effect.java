package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.Event;
import io.agentworkbench.workspace.Destination;
import io.agentworkbench.workspace.Worktree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a call does. */
public sealed interface Effect {
  StepKind kind();

  /** Whether the programs that it runs are checks. */
  default boolean runsChecks() {
    return (this instanceof Command command && command.check())
        || (this instanceof Task task && task.check());
  }

  /**
   * Asks an agent.
   *
   * @param earlier the exchange that it continues, where there is no session to hold it
   * @param unfinished the session in which an earlier delivery was cut short
   * @param notes what people have told the run so far, which is no part of the fingerprint
   */
  record Agent(
      Brief brief,
      Route route,
      Optional<String> session,
      Optional<Exchange> earlier,
      Optional<String> unfinished,
      @JsonProperty(defaultValue = "[]") List<Event.NoteAdded> notes)
      implements Effect {
    @Override
    public StepKind kind() {
      return StepKind.AGENT;
    }
  }

  /** An earlier prompt and its answer. */
  record Exchange(String prompt, String answer) {}

  /** Runs a program. */
  record Command(List<String> arguments, boolean check, boolean offline) implements Effect {
    @Override
    public StepKind kind() {
      return StepKind.COMMAND;
    }
  }

  /**
   * Runs an action or, without one, the host's tool of that name.
   *
   * @param value for an inline task, which names no class to read it as, gives the input itself
   */
  record Task(
      String name,
      @Nullable Action<?, ?> action,
      JsonNode input,
      @Nullable Supplier<Object> value,
      Shape<?> output,
      boolean runsInDryRun,
      boolean check,
      boolean fromScript)
      implements Effect {
    @Override
    public StepKind kind() {
      return action == null ? StepKind.TOOL : StepKind.TASK;
    }
  }

  /**
   * Runs an action or, without one, the host's tool of that name, for an agent. It gives text.
   *
   * @param onlyAsks whether it runs nothing, and only fails if the host would refuse it
   */
  record Tool(
      String name,
      @Nullable Action<?, ?> action,
      JsonNode input,
      boolean fromScript,
      boolean onlyAsks)
      implements Effect {
    @Override
    public StepKind kind() {
      return StepKind.TOOL;
    }
  }

  /** Writes an artifact: binary content as it is, and any other as text. */
  record Save(String path, JsonNode content, boolean inWorkspace) implements Effect {
    @Override
    public StepKind kind() {
      return StepKind.ARTIFACT;
    }
  }

  /**
   * Tries to deliver the run's change.
   *
   * @param agreed the user's lines that may go, by file
   * @param artifacts the files that the run has produced in the workspace
   * @param submission empty for a delivery to the tree
   */
  record Deliver(
      Map<String, List<String>> agreed, List<String> artifacts, Optional<Submission> submission)
      implements Effect {
    @Override
    public StepKind kind() {
      return StepKind.DELIVER;
    }
  }

  /**
   * Opens a worktree, or closes it and lists its changes.
   *
   * @param retried whether the run had been blocked or had failed; only for the private checkout
   * @param destination the run's, unless that is the tree; likewise
   */
  record Isolate(String name, boolean close, boolean retried, Optional<Destination> destination)
      implements Effect {
    /** The name that stands for the run's private checkout. */
    public static final String CHECKOUT = "";

    @Override
    public StepKind kind() {
      return StepKind.WORKTREE;
    }
  }

  /** Merges a worktree. */
  record Integrate(Worktree worktree) implements Effect {
    @Override
    public StepKind kind() {
      return StepKind.INTEGRATE;
    }
  }

  /** Runs a script's code, on the calling fiber. {@code placeholder} stands for it in a dry run. */
  record Run(Function<ActionContext, Performed> code, @Nullable Supplier<JsonNode> placeholder)
      implements Effect {
    @Override
    public StepKind kind() {
      return StepKind.SCRIPT;
    }
  }
}
