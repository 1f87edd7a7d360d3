package io.agentworkbench.testing.internal;

import static java.util.stream.Collectors.toSet;

import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.interpreter.ToolCalls;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.TurnRecord;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the records of finished calls. */
public final class Calls {
  private Calls() {}

  /** Whether it is the engine's own question, whether to run an interrupted call again. */
  static boolean confirms(String call, String step) {
    return call.startsWith(step + "@repeat") || ToolCalls.asksToRepeat(call);
  }

  /** Whether it is the engine's own question, whether an action or a tool may run. */
  static boolean approves(Event.CallFinished call) {
    return call.call().endsWith("approval") && call.call().startsWith(call.step() + "@");
  }

  static boolean byCritic(Event.CallFinished call) {
    return call.call().startsWith(call.step())
        && call.call().indexOf("-critic", call.step().length()) > 0;
  }

  /**
   * What the calls of a step gave, leaving out critics, failures and values of another type. It
   * fails if that is all of the step's valid values, since any claim would hold of the empty rest.
   */
  public static <T> List<T> values(RunOutcome<?> played, String step, Class<T> type) {
    List<Event.CallFinished> calls =
        played
            .all(Event.CallFinished.class)
            .filter(call -> StepPaths.matches(call.step(), step))
            .filter(call -> !byCritic(call) && !confirms(call.call(), call.step()))
            .filter(call -> call.ending() == Event.Ending.SETTLED && call.failure().isEmpty())
            .filter(
                call ->
                    !approves(call)
                        && (call.agent().isEmpty() || TurnRecord.in(call.value()).isEmpty()))
            .toList();
    List<T> values = calls.stream().flatMap(call -> read(call, type).stream()).toList();
    Set<String> invalid =
        played
            .all(Event.AttemptRejected.class)
            .filter(rejected -> !rejected.byCritic())
            .map(Event.AttemptRejected::call)
            .collect(toSet());
    if (values.isEmpty() && calls.stream().anyMatch(call -> !invalid.contains(call.call()))) {
      throw played.failure(
          "'%s' gave no %s. Ask for its own type, which is Reply for a person and CommandResult for a command."
              .formatted(step, type.getSimpleName()),
          null);
    }
    return values;
  }

  private static <T> Optional<T> read(Event.CallFinished call, Class<T> type) {
    Shape<T> shape = Shape.of(type);
    try {
      return Optional.of(
          call.agent().isEmpty()
              ? shape.fromJson(call.value())
              : type.cast(Answers.read(shape, call.value())));
    } catch (IllegalArgumentException ofAnotherType) {
      return Optional.empty();
    }
  }

  public static <T> List<T> inputs(RunOutcome<?> played, String step, Class<T> type) {
    return played
        .all(Event.CallStarted.class)
        .filter(call -> StepPaths.matches(call.step(), step) && call.request().has("input"))
        .map(call -> Shape.of(type).fromJson(call.request().get("input")))
        .toList();
  }
}
