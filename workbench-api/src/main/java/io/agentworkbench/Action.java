package io.agentworkbench;

import io.agentworkbench.internal.dsl.CodeAction;

/**
 * Named Java code with side effects, for a task step or as a host's tool. Its recorded result is
 * reused while its name, version, input and output shape are unchanged. It may be run by several
 * threads at once, and should end when its thread is interrupted.
 */
public interface Action<I, O> {
  /** An action from a lambda, with an empty version. */
  static <I, O> Action<I, O> of(String name, Class<I> input, Class<O> output, Code<I, O> code) {
    return of(name, Shape.of(input), Shape.of(output), code);
  }

  /** The same for types that a class cannot name. */
  static <I, O> Action<I, O> of(String name, Shape<I> input, Shape<O> output, Code<I, O> code) {
    return new CodeAction<>(name, "", input, output, false, code);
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

  /** Does the work. An exception fails the step, and is kept as its cause. */
  O run(I input, ActionContext context) throws Exception;

  /** A copy with this {@link #version}. */
  default Action<I, O> withVersion(String version) {
    return new CodeAction<>(name(), version, input(), output(), privileged(), this::run);
  }

  /** A copy that is {@link #privileged}. */
  default Action<I, O> asPrivileged() {
    return new CodeAction<>(name(), version(), input(), output(), true, this::run);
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
