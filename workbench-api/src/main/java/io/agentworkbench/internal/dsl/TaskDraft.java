package io.agentworkbench.internal.dsl;

import io.agentworkbench.Action;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Retry;
import io.agentworkbench.Shape;
import io.agentworkbench.TaskStep;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a task or tool step. */
final class TaskDraft<T> extends WorkDraft<T> implements TaskStep<T> {
  private final String name;
  private final @Nullable Action<?, ?> action;
  private final Expr input;
  private final Shape<T> output;
  private boolean keepOncePassed;

  TaskDraft(
      Place place, String name, @Nullable Action<?, ?> action, Ref<?> input, Shape<T> output) {
    super(place);
    this.name = name;
    this.action = action;
    this.input = input(input);
    this.output = output;
    repeatable = action != null && action.repeatable();
  }

  @Override
  public TaskStep<T> repeatable() {
    once("repeatable()");
    repeatable = true;
    return this;
  }

  @Override
  public TaskStep<T> check() {
    once("check()");
    check = true;
    return this;
  }

  @Override
  public TaskStep<T> keepOncePassed() {
    once("keepOncePassed()");
    keepOncePassed = true;
    return this;
  }

  @Override
  public TaskStep<T> mayWrite(Ref<List<String>> value) {
    mayWrite = once("mayWrite()", value);
    return this;
  }

  @Override
  public TaskStep<T> produces(Ref<List<String>> value) {
    produces = once("produces()", value);
    return this;
  }

  @Override
  public TaskStep<T> timeout(Duration value) {
    timeout = timeoutOf(value);
    return this;
  }

  @Override
  public TaskStep<T> retry(Retry value) {
    once("retry()");
    retry = value;
    return this;
  }

  @Override
  public TaskStep<T> critic(Critic<? super T> critic) {
    critics.add(critic);
    return this;
  }

  @Override
  public TaskStep<T> retries(int value) {
    critics.retries(value);
    return this;
  }

  @Override
  Op op() {
    if (action != null && !(action instanceof InlineAction)) {
      requireJson(action.input());
    }
    requireJson(output);
    return new Op.Task(name, action, input, output, work(), critics.freeze(), keepOncePassed);
  }
}
