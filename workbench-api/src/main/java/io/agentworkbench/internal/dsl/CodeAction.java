package io.agentworkbench.internal.dsl;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;
import java.time.Duration;
import java.util.function.Consumer;

/** An action made from a lambda. Its settings change only while {@link #copy} makes it. */
public final class CodeAction<I, O> implements Action<I, O> {
  public String version = Action.super.version();
  public String description = Action.super.description();
  public Duration timeout = Action.super.timeout();
  public boolean privileged;
  public boolean readOnly;
  public boolean repeatable;
  public boolean needsApproval;

  private final String name;
  private final Shape<I> input;
  private final Shape<O> output;
  private final Code<I, O> code;

  public CodeAction(String name, Shape<I> input, Shape<O> output, Code<I, O> code) {
    this.name = name;
    this.input = input;
    this.output = output;
    this.code = code;
  }

  public static <I, O> Action<I, O> copy(Action<I, O> action, Consumer<CodeAction<I, O>> change) {
    CodeAction<I, O> copy =
        new CodeAction<>(action.name(), action.input(), action.output(), action::run);
    copy.version = action.version();
    copy.description = action.description();
    copy.timeout = action.timeout();
    copy.privileged = action.privileged();
    copy.readOnly = action.readOnly();
    copy.repeatable = action.repeatable();
    copy.needsApproval = action.needsApproval();
    change.accept(copy);
    return copy;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public Shape<I> input() {
    return input;
  }

  @Override
  public Shape<O> output() {
    return output;
  }

  @Override
  public boolean privileged() {
    return privileged;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public boolean readOnly() {
    return readOnly;
  }

  @Override
  public boolean repeatable() {
    return repeatable;
  }

  @Override
  public boolean needsApproval() {
    return needsApproval;
  }

  @Override
  public Duration timeout() {
    return timeout;
  }

  @Override
  public O run(I value, ActionContext context) throws Exception {
    return code.run(value, context);
  }
}
