package io.agentworkbench.spi;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Something that answers a request: a coding agent's program, or a model's API. */
public interface AgentRuntime {
  /** The name that routes select it by. */
  String name();

  /** What it can do. The engine works around the rest or refuses the step before any spend. */
  Set<Capability> capabilities();

  /**
   * Makes one call and blocks until it ends. Interruption cancels it.
   *
   * @throws AgentException saying whether the fault is this call's, transient or fatal; any other
   *     exception counts as this call's
   */
  AgentResult call(AgentRequest request, AgentContext context) throws InterruptedException;

  /** Its default model, if that is known without a call. */
  default Optional<String> defaultModel() {
    return Optional.empty();
  }

  /**
   * True if its results never have a cost. A run with a limit on cost then refuses to call a model
   * that has no price.
   */
  default boolean needsPrices() {
    return false;
  }

  /** The family of its default model, if that is known without a call. */
  default Optional<String> family() {
    return Optional.empty();
  }

  /**
   * What its program needs in the engine's sandbox besides the workspace, such as the folder of its
   * sessions. Asked before each confined launch. A path that does not exist is left out.
   */
  default Map<Path, Bounds.Access> sandboxNeeds() throws IOException {
    return Map.of();
  }

  /** Whether its program has a sandbox that works here; see {@link AgentRequest#ownSandbox}. */
  default boolean hasOwnSandbox() {
    return false;
  }

  /** False if a server starts the agent for it, beyond the reach of the engine's sandbox. */
  default boolean canBeConfined() {
    return true;
  }

  /** Whether it would find and load this skill when invoking it in that workspace. */
  default boolean canInvoke(Skill skill, Path workspace) {
    return false;
  }

  /**
   * Why it cannot play this role, if it cannot: a tool that it lacks, or a restriction that it
   * cannot keep. It is asked before the run and before each call, and must start nothing. The role
   * is read-only if its step is.
   *
   * <p>By default it refuses every restriction but two: those that {@link Capability#READ_ONLY}
   * keeps, and a list that leaves the agent a shell, and so forbids it nothing.
   *
   * @return the rest of a sentence that starts with the runtime, such as "has no tool WebFetch"
   */
  default Optional<String> refusal(Role role) {
    List<String> denied =
        role.deniedTools().stream()
            .filter(
                tool ->
                    !role.readOnly()
                        || !tool.matches("(?is)(Write|Edit|MultiEdit|NotebookEdit)(\\(.*)?"))
            .toList();
    if (!denied.isEmpty()) {
      return Optional.of("cannot keep its agent from " + String.join(", ", denied));
    }
    return role.onlyTools()
        .filter(only -> !role.readOnly() && !role.mayUse("Bash(*)"))
        .map(only -> "cannot hold its agent to the tools " + only);
  }

  /**
   * What its user should know before it is called, such as which account pays. It starts nothing.
   */
  default List<String> notes() {
    return List.of();
  }

  /**
   * Who pays for its calls, in words that follow "paid by" and hold no secret; empty if it cannot
   * tell. It may ask its program, but calls no model.
   */
  default Optional<String> account() {
    return Optional.empty();
  }

  /** Hears the engine's runs, if it keeps something for a run until that ends. */
  default Optional<RunListener> listener() {
    return Optional.empty();
  }

  /** What keeps it from working and how to mend that, found without calling a model. */
  default List<String> diagnose() {
    return List.of();
  }

  /**
   * Makes a runtime from settings. Register it as a service, so that users can select it by name.
   */
  interface Provider {
    /** The name that users select it by. */
    String name();

    /**
     * Creates the runtime, without starting any program or connection.
     *
     * @param settings strings, numbers, booleans, lists and maps, as a configuration file gives
     *     them
     * @throws WorkbenchException if a setting is unknown or wrong
     */
    AgentRuntime create(Map<String, ?> settings);
  }
}
