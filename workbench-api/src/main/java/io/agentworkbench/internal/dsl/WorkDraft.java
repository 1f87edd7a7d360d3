package io.agentworkbench.internal.dsl;

import io.agentworkbench.Retry;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings that commands and tasks share. */
abstract class WorkDraft<T> extends StepDraft<T> {
  final CriticsDraft critics = new CriticsDraft(this);
  boolean repeatable;
  boolean check;
  @Nullable Expr mayWrite;
  Expr produces = NOTHING;
  @Nullable Duration timeout;
  @Nullable Retry retry;

  WorkDraft(Place place) {
    super(place);
  }

  final Op.Work work() {
    if (!repeatable && !check && !critics.freeze().all().isEmpty()) {
      problem(
          "a critic would have it run again. Add .repeatable() if that is safe, or judge its result with a gate.");
    }
    return new Op.Work(repeatable || check, check, mayWrite, produces, timeout, retry);
  }
}
