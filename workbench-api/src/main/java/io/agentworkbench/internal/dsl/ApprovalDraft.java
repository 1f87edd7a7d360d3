package io.agentworkbench.internal.dsl;

import io.agentworkbench.ApprovalStep;
import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of an approval. */
final class ApprovalDraft extends StepDraft<Reply> implements ApprovalStep {
  private final Map<String, Expr> shown = new LinkedHashMap<>();
  private final Map<String, FlowDraft> followUps = new LinkedHashMap<>();
  private final Map<String, Duration> delays = new LinkedHashMap<>();
  private int reminders;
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
  public ApprovalStep remindAfter(Duration delay) {
    String text = "The approval '" + place.id() + "' still had no reply at ";
    return remind(
        delay,
        (flow, due) ->
            flow.notify(
                "remind", due.map(time -> text + time.truncatedTo(ChronoUnit.SECONDS) + ".")));
  }

  @Override
  public ApprovalStep remindAfter(Duration delay, Consumer<Flow> steps) {
    return remind(delay, (flow, due) -> steps.accept(flow));
  }

  private ApprovalStep remind(Duration delay, BiConsumer<Flow, Ref<Instant>> steps) {
    reminders++;
    return followUp(
        reminders == 1 ? "reminder" : "reminder-" + reminders,
        delay,
        (flow, due) -> {
          steps.accept(flow, due);
          return Ref.done();
        });
  }

  @Override
  public ApprovalStep escalateAfter(Duration delay, Body<Reply> escalation) {
    once("escalateAfter()");
    return followUp(Op.Ask.ESCALATION, delay, (flow, due) -> escalation.define(flow));
  }

  private ApprovalStep followUp(String name, Duration delay, Stage<Instant, Object> steps) {
    place.flow().drafting.requireOpen();
    if (!delay.isPositive()) {
      problem("the delay of its " + name + " must be positive, not " + delay + ".");
    }
    delays.put(name, delay);
    Body<Object> body = flow -> steps.define(flow, flow.sleep("delay", delay));
    followUps.put(name, body(path() + "[" + name + "]", body));
    return this;
  }

  @Override
  Op op() {
    delays.forEach(
        (name, delay) -> {
          if (timeout != null && delay.compareTo(timeout) >= 0) {
            problem(
                "its "
                    + name
                    + " would never come, since the timeout ends the question first. Shorten the delay, or lengthen the timeout.");
          }
        });
    return new Op.Ask(
        question,
        ordered(shown),
        null,
        bound,
        mayRefuse,
        timeout,
        place.slot(),
        FlowDraft.freeze(followUps));
  }
}
