package io.agentworkbench.internal.dsl;

import io.agentworkbench.LoopStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.graph.Use;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The settings of a loop. */
final class LoopDraft<S> extends StepDraft<S> implements LoopStep<S> {
  private final Expr initial;
  private final FlowDraft body;
  private @Nullable Predicate<Object> until;
  private Expr maxRounds = NOTHING;
  private boolean orLast;

  LoopDraft(Place place, Ref<? extends S> initial, Stage<S, S> round) {
    super(place);
    this.initial = input(initial);
    this.body = body(path(), round);
  }

  @Override
  public LoopStep<S> until(Predicate<? super S> done) {
    once("until()");
    until = state -> done.test(ExprRef.<S>cast(state));
    return this;
  }

  @Override
  public LoopStep<S> maxRounds(Ref<Integer> value) {
    maxRounds = once("maxRounds()", value);
    return this;
  }

  @Override
  public LoopStep<S> orLast() {
    once("orLast()");
    orLast = true;
    return this;
  }

  @Override
  void trace(Liveness liveness) {
    Use state = until != null ? Use.JUDGED : liveness.of(place.slot());
    liveness.visit(body, state);
    // A round's value is the next one's parameter.
    if (!state.atLeast(liveness.of(body.parameter))) {
      state = liveness.of(body.parameter);
      liveness.visit(body, state);
    }
    liveness.note(inputs, Use.PASSED_ON);
    liveness.note(List.of(initial), state);
  }

  @Override
  Op op() {
    if (maxRounds.equals(NOTHING)) {
      problem("the loop has no bound. Add .maxRounds(n).");
    } else if (maxRounds instanceof Expr.Constant rounds && (Integer) rounds.value() < 0) {
      problem("maxRounds() cannot be negative.");
    }
    Scope round = body.freeze();
    Use handling = needsJudging(round) ? Use.JUDGED : Use.PASSED_ON;
    return new Op.Loop(initial, round, until, maxRounds, orLast ? handling : null);
  }

  /** Whether a step in it lets a bad result through because the loop's end is to judge that. */
  private static boolean needsJudging(Scope scope) {
    return scope.nodes().stream()
        .map(Node::op)
        .anyMatch(
            op ->
                switch (op) {
                  case Op.Command command -> command.handling() == Use.JUDGED;
                  case Op.Integrate integrate -> true;
                  case Op.Call call ->
                      !(call.workflow() instanceof Expr.Constant fixed
                              && fixed.value() instanceof Definition<?, ?> callee)
                          || needsJudging(callee.graph().root());
                  // A bad result inside an attempt is a failure on record.
                  case Op.Attempt attempt -> false;
                  default -> op.bodies().values().stream().anyMatch(LoopDraft::needsJudging);
                });
  }
}
