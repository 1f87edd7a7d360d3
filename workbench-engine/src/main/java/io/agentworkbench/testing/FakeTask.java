package io.agentworkbench.testing;

import io.agentworkbench.Done;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.testing.internal.ScriptedCalls;
import io.agentworkbench.testing.internal.TaskCall;
import io.agentworkbench.testing.internal.Wording;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** The results of a scripted task or tool in a {@link Scenario}. Its own code does not run. */
public final class FakeTask extends FakePart<FakeTask> {
  private final ScriptedCalls<TaskCall, Callable<Object>> turns = new ScriptedCalls<>();

  FakeTask() {}

  /** Adds a result, which must fit the task's output type. */
  public FakeTask answer(Object result) {
    return add("answers " + Wording.value(result), call -> call.giving(result));
  }

  /** Adds a result that is computed from the task's input, read as {@code type}. */
  public <I> FakeTask answerWith(Class<I> type, Function<? super I, ?> function) {
    return add(
        "gives its computed answer", call -> call.giving(function.apply(call.inputAs(type))));
  }

  /** Adds the end of a task that gives no result. */
  public FakeTask succeed() {
    return add("succeeds", call -> call.giving(Done.DONE));
  }

  /** Adds a failure, as if its code had thrown. */
  public FakeTask fail(String message) {
    return add(
        "fails: " + Wording.line(message),
        call ->
            () -> {
              throw new WorkbenchException(message);
            });
  }

  /**
   * Adds a failure by this exception, for a task that {@linkplain io.agentworkbench.Retry retries}
   * on some.
   */
  public FakeTask fail(Exception thrown) {
    return add(
        "throws " + Wording.line(thrown.toString()),
        call ->
            () -> {
              throw thrown;
            });
  }

  /** Adds a run of the task's own code. */
  public FakeTask runForReal() {
    return add("runs for real", TaskCall::real);
  }

  private FakeTask add(String description, ScriptedCalls.Act<TaskCall, Callable<Object>> act) {
    turns.add(description, Optional.of(act));
    return this;
  }

  @Override
  ScriptedCalls<TaskCall, Callable<Object>> turns() {
    return turns;
  }

  @Override
  FakeTask self() {
    return this;
  }
}
