package io.agentworkbench.internal.dsl;

import io.agentworkbench.ApprovalStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of an approval. */
final class ApprovalDraft extends StepDraft<Reply> implements ApprovalStep {
  private final Map<String, Expr> shown = new LinkedHashMap<>();
  private Expr question;
  private boolean bound;
  private boolean mayRefuse;
  private @Nullable Duration timeout;

  ApprovalDraft(Place place) {
    super(place);
    question = new Expr.Constant("Do you approve '" + place.id() + "'?");
  }

  @Override
  public ApprovalStep question(Ref<String> value) {
    question = once("question()", value);
    return this;
  }

  @Override
  public ApprovalStep showing(String label, Ref<?> data) {
    labelled(shown, "label", label, data);
    return this;
  }

  @Override
  public ApprovalStep boundToWorkspace() {
    once("boundToWorkspace()");
    bound = true;
    return this;
  }

  @Override
  public ApprovalStep mayRefuse() {
    once("mayRefuse()");
    mayRefuse = true;
    return this;
  }

  @Override
  public ApprovalStep timeout(Duration value) {
    timeout = timeoutOf(value);
    return this;
  }

  @Override
  Op op() {
    return new Op.Ask(question, ordered(shown), null, bound, mayRefuse, timeout, place.slot());
  }
}
