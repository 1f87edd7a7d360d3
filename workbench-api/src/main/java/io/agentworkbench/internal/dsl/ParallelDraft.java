package io.agentworkbench.internal.dsl;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Body;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Use;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The forks of a parallel step. */
final class ParallelDraft extends StepDraft<Object> implements Parallel {
  private final Map<String, FlowDraft> forks = new LinkedHashMap<>();
  private final Map<String, Expr.Slot> slots = new HashMap<>();
  private final Map<FlowDraft, Expr.Slot> slotsByBody = new HashMap<>();
  private boolean failFast;

  ParallelDraft(Place place) {
    super(place);
  }

  @Override
  public <T> Ref<T> fork(String id, Body<T> body) {
    once("the fork '" + id + "'");
    FlowDraft flow = place.flow();
    if (!flow.equals(flow.drafting.current) || !equals(flow.steps.getLast())) {
      problem(
          "the fork '"
              + id
              + "' is added after later steps or inside another body, at "
              + Drafting.source()
              + ". Add all forks straight after parallel().");
    }
    String path = path() + "[" + id + "]";
    Expr.Slot slot = flow.slot(place.slot().position(), "the value of '" + path + "'");
    FlowDraft fork = body(path, body);
    forks.put(id, fork);
    slots.put(id, slot);
    slotsByBody.put(fork, slot);
    return new ExprRef<>(slot);
  }

  @Override
  public Parallel failFast() {
    once("failFast()");
    failFast = true;
    return this;
  }

  @Override
  Use useOf(FlowDraft body, Liveness liveness) {
    return liveness.of(requireNonNull(slotsByBody.get(body)));
  }

  @Override
  Op op() {
    return new Op.Fan(FlowDraft.freeze(forks), Map.copyOf(slots), failFast);
  }
}
