package io.agentworkbench.internal.dsl;

import io.agentworkbench.AskStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a question. */
final class AskDraft<T> extends StepDraft<T> implements AskStep<T> {
  private final Expr question;
  private final Shape<T> shape;
  private final Expr.Slot replySlot;
  private final Map<String, Expr> shown = new LinkedHashMap<>();
  private @Nullable Duration timeout;

  AskDraft(Place place, Ref<String> question, Shape<T> shape) {
    super(place);
    this.question = input(question);
    this.shape = shape;
    this.replySlot = extraSlot();
  }

  @Override
  public AskStep<T> showing(String label, Ref<?> data) {
    labelled(shown, "label", label, data);
    return this;
  }

  @Override
  public AskStep<T> timeout(Duration value) {
    timeout = timeoutOf(value);
    return this;
  }

  @Override
  public Ref<Reply> reply() {
    return new ExprRef<>(replySlot);
  }

  @Override
  Op op() {
    requireJson(shape);
    return new Op.Ask(question, ordered(shown), shape, false, false, timeout, replySlot, Map.of());
  }
}
