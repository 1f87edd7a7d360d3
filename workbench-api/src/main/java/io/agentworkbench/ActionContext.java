package io.agentworkbench;

import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.Secrets;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an action may use while it runs.
 *
 * <p>Only Workbench implements this interface.
 */
public interface ActionContext extends CallContext {
  /**
   * The folder in {@link #runFolder} for work that exists nowhere else. While it holds a file, the
   * run is not pruned.
   */
  String SET_ASIDE = "set-aside";

  /** The step's workspace: the run's, or the worktree that the step is in. */
  Workspace workspace();

  /** A private folder of this run, outside the workspace. */
  Path runFolder();

  /** The current time, by the engine's clock. */
  Instant now();

  /**
   * Runs a program in the workspace, as a command step would or, if the task is a check, a check
   * step.
   */
  CommandResult execute(List<String> arguments) throws IOException, InterruptedException;

  /** Like {@link #execute}, but with {@code CI=true}, as a check step would. */
  default CommandResult check(List<String> arguments) throws IOException, InterruptedException {
    return execute(Stream.concat(Stream.of("env", "CI=true"), arguments.stream()).toList());
  }

  /**
   * The text without the {@link Secrets} of the environment and the workspace. It is for what a
   * process that you {@linkplain #launch launched} has printed.
   */
  default String mask(String text) {
    return Secrets.ofEnvironment(System.getenv()).mask(text);
  }

  /**
   * The routes that a role's calls would try, in order, with runtime and known family filled in.
   */
  List<Route> routes(String role);

  /** The roles that the host has configured, in the order of their names. */
  List<Role> roles();

  /** What the runtime of a route can do; nothing, if there is no such runtime. */
  Set<Capability> capabilities(Route route);

  /** A copy of the workspace as it would be delivered, to try things in. Close it when done. */
  CleanCopy cleanCopy() throws IOException;

  /**
   * What the tool calls of one attempt of an agent have in common, such as a browser. The first
   * call that asks for a type opens it, with a context whose processes outlive that call. They are
   * ended, and it is closed, when the agent has answered, fails or must wait. After a wait or a
   * crash the agent may go on, and its tools then get a new one.
   *
   * @throws WorkbenchException outside an agent's tool, and on a cluster
   */
  <T extends AutoCloseable> T shared(Class<T> type, Opener<T> opener) throws Exception;

  /** Opens what tool calls {@linkplain #shared share}. */
  @FunctionalInterface
  interface Opener<T> {
    /** Opens it. It may keep the context until it is closed. */
    T open(ActionContext lasting) throws Exception;
  }

  /** The run so far. */
  RunResult<?> run();

  /**
   * Brings a private checkout that has nothing left to deliver up to date with the user's tree or,
   * if the run has delivered a branch, with that. What comes in is a write, but no part of the
   * run's change. Anywhere else it does nothing.
   */
  void catchUp();
}
