package io.agentworkbench;

import io.agentworkbench.internal.dsl.CodeAction;
import java.time.Duration;

/**
 * Named Java code with side effects, for a task step or as a host's tool. Its recorded result is
 * reused while its name, version, input and output shape are unchanged. It may be run by several
 * threads at once, and should end when its thread is interrupted.
 *
 * <p>As an agent's tool, an action with effects runs once for a model that asks twice in one turn,
 * or for a program that repeats a call still in flight. Another try after an exception has the same
 * idempotency key, even if it is reworded. A model API goes on from its last turn after a crash. To
 * keep a browser or a connection open between one agent's calls, use {@code ActionContext.shared}.
 *
 * <p>When an agent program's call has to wait, the program is told to end its turn, and its session
 * later goes on with the result. On Temporal every call of a program's takes that way, and costs a
 * further turn.
 */
public interface Action<I, O> {
  /** An action from a lambda, with an empty version. */
  static <I, O> Action<I, O> of(String name, Class<I> input, Class<O> output, Code<I, O> code) {
    return of(name, Shape.of(input), Shape.of(output), code);
  }

  /** The same for types that a class cannot name. */
  static <I, O> Action<I, O> of(String name, Shape<I> input, Shape<O> output, Code<I, O> code) {
    return new CodeAction<>(name, input, output, code);
  }

  /** An action without a result. */
  static <I> Action<I, Done> of(String name, Class<I> input, VoidCode<I> code) {
    return of(
        name,
        input,
        Done.class,
        (value, context) -> {
          code.run(value, context);
          return Done.DONE;
        });
  }

  /** What identifies it in the journal, and as a tool. */
  String name();

  /**
   * Change it when the code's meaning changes, so that a resumed run does not reuse old results.
   */
  default String version() {
    return "";
  }

  /** The type that it is given. */
  Shape<I> input();

  /** The type of its result, which is recorded as JSON. */
  Shape<O> output();

  /**
   * Whether it runs code, a shell or a workflow, or hands out work. Scripts cannot call such a
   * tool.
   */
  default boolean privileged() {
    return false;
  }

  /** What it does and when to use it, for an agent. One that is given to agents needs it. */
  default String description() {
    return "";
  }

  /** Whether it only looks things up. A read-only step can have no other tool. */
  default boolean readOnly() {
    return false;
  }

  /** Whether a second run does no harm, so that nobody need be asked before one. */
  default boolean repeatable() {
    return readOnly();
  }

  /** Whether a person must approve each use, with its input shown. */
  default boolean needsApproval() {
    return false;
  }

  /** The longest that it may take as an agent's tool; five minutes by default. */
  default Duration timeout() {
    return Duration.ofMinutes(5);
  }

  /**
   * Does the work. An exception fails the step, and is kept as its cause; an agent is told its
   * message.
   */
  O run(I input, ActionContext context) throws Exception;

  /** A copy with this {@link #version}. */
  default Action<I, O> withVersion(String version) {
    return CodeAction.copy(this, copy -> copy.version = version);
  }

  /** A copy that is {@link #privileged}. */
  default Action<I, O> asPrivileged() {
    return CodeAction.copy(this, copy -> copy.privileged = true);
  }

  /** A copy with this {@link #description}. */
  default Action<I, O> withDescription(String description) {
    return CodeAction.copy(this, copy -> copy.description = description);
  }

  /** A copy that is {@link #readOnly}, and so {@link #repeatable}. */
  default Action<I, O> asReadOnly() {
    return CodeAction.copy(asRepeatable(), copy -> copy.readOnly = true);
  }

  /** A copy that is {@link #repeatable}. */
  default Action<I, O> asRepeatable() {
    return CodeAction.copy(this, copy -> copy.repeatable = true);
  }

  /** A copy that {@link #needsApproval}. */
  default Action<I, O> withApproval() {
    return CodeAction.copy(this, copy -> copy.needsApproval = true);
  }

  /** A copy with this {@link #timeout}. */
  default Action<I, O> withTimeout(Duration timeout) {
    if (!timeout.isPositive()) {
      throw new IllegalArgumentException("A timeout must be positive, not " + timeout + ".");
    }
    return CodeAction.copy(this, copy -> copy.timeout = timeout);
  }

  /** The body of an action, as a lambda. */
  @FunctionalInterface
  interface Code<I, O> {
    /** Does the work of {@link Action#run}. */
    O run(I input, ActionContext context) throws Exception;
  }

  /** The body of an action without a result. */
  @FunctionalInterface
  interface VoidCode<I> {
    /** Does the work. */
    void run(I input, ActionContext context) throws Exception;
  }
}
