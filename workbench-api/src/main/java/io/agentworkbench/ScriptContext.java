package io.agentworkbench;

import io.agentworkbench.agent.Role;
import io.agentworkbench.run.Limits;
import java.time.Duration;
import java.util.Optional;

/**
 * A script's way to the engine. Only the thread that runs the script may use it.
 *
 * <p>Only Workbench implements this interface.
 */
public interface ScriptContext {
  /**
   * Starts the steps that {@code body} lays out, and returns at once.
   *
   * @param label for display only
   * @param key the content of the call, as any JSON value; with the number of earlier calls that
   *     had the same key, it is how resume recognises the call
   * @throws DefinitionException if the steps are not valid
   */
  <T> ScriptCall<T> start(String label, Object key, Body<T> body);

  /**
   * Waits for a started call to end, and returns each call once. Recorded results come first, the
   * earliest first. Whatever is started after a live result has been returned runs live.
   *
   * @throws IllegalStateException if no call is pending
   */
  ScriptCall<?> next();

  /** Like {@link #next()}, but waits at most {@code timeout}, also with no call pending. */
  Optional<ScriptCall<?>> next(Duration timeout);

  /** The number of calls started and not yet returned by {@link #next()}. */
  int pending();

  /** Reports a line of progress, unless the script is only retracing its work before a resume. */
  void log(String text);

  /** Keeps a failure that the script itself got over in the run's result. */
  void tolerate(String message, String detail);

  /** The role that the host has configured under this name. */
  Optional<Role> role(String name);

  /** The limits of the run. */
  Limits limits();

  /** The workspace, the run's folder, and processes that end with the script. */
  ActionContext host();
}
