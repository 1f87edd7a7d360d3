package io.agentworkbench.internal.dsl;

import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Use;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds what later steps do with each result, following it out of nested scopes. */
final class Liveness {
  private final Map<Expr.Slot, Use> uses = new HashMap<>();

  private Liveness() {}

  static Map<Expr.Slot, Use> of(FlowDraft root, Use output) {
    Liveness liveness = new Liveness();
    liveness.visit(root, output);
    return Map.copyOf(liveness.uses);
  }

  Use of(Expr.Slot slot) {
    return uses.getOrDefault(slot, Use.NONE);
  }

  // Backwards, since a value can only be read after its step.
  void visit(FlowDraft flow, Use result) {
    note(List.of(flow.result()), result);
    flow.steps.reversed().forEach(step -> step.trace(this));
  }

  void note(List<Expr> values, Use use) {
    Expr.slots(values).forEach(slot -> uses.merge(slot, use, Use::max));
  }
}
