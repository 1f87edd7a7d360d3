package io.agentworkbench;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A read-only view of one step of a workflow.
 *
 * <p>Only Workbench implements this interface.
 */
public interface StepView {
  /** Its id in its scope, unescaped. */
  String id();

  /** What it does. */
  StepKind kind();

  /** The phase that labels it. */
  Optional<String> phase();

  /** Where it was defined, such as {@code Ship.java:12}. */
  String source();

  /** An agent's instructions, unless they are computed. */
  Optional<String> prompt();

  /** The name of an agent's role, unless it is computed. */
  Optional<String> role();

  /**
   * The nested scopes, in order: a parallel step's forks and a branch's cases under their names,
   * and any other body under the empty name.
   */
  Map<String, List<StepView>> scopes();
}
