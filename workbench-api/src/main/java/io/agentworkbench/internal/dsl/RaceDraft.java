package io.agentworkbench.internal.dsl;

import io.agentworkbench.Body;
import io.agentworkbench.RaceStep;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.util.LinkedHashMap;
import java.util.Map;

/** The branches of a race. */
final class RaceDraft<T> extends StepDraft<T> implements RaceStep<T> {
  private final Map<String, FlowDraft> forks = new LinkedHashMap<>();
  private final Expr.Slot winnerSlot;

  RaceDraft(Place place) {
    super(place);
    winnerSlot = extraSlot();
  }

  @Override
  public RaceStep<T> fork(String id, Body<T> body) {
    once("the fork '" + id + "'");
    if (id.isBlank()) {
      problem("a fork's id is blank. Give it a name.");
    }
    forks.put(id, body(path() + "[" + id + "]", body));
    return this;
  }

  @Override
  public Ref<String> winner() {
    return new ExprRef<>(winnerSlot);
  }

  @Override
  Op op() {
    if (forks.size() < 2) {
      problem("a race needs two or more branches. Add them with .fork(...).");
    }
    return new Op.Race(FlowDraft.freeze(forks), winnerSlot);
  }
}
