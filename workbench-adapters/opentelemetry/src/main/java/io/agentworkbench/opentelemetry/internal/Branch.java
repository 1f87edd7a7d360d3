package io.agentworkbench.opentelemetry.internal;

import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The open span of a run, a phase or a step, with what is open below it. */
final class Branch {
  private final Spans spans;
  private final Context context;
  private final Optional<String> phase;
  private final Set<Branch> children = new LinkedHashSet<>();

  /** By scope, since each item and fork goes through its phases at its own pace. */
  private final Map<String, Branch> phases = new HashMap<>();

  private final Map<String, Attempt> attempts = new HashMap<>();
  private @Nullable Branch parent;
  private Optional<Failure> cause = Optional.empty();
  private RunStatus lastChildStatus = RunStatus.COMPLETED;
  private @Nullable Instant lastChildEnd;

  Branch(Spans spans, Context context, Optional<String> phase) {
    this.spans = spans;
    this.context = context;
    this.phase = phase;
  }

  Span span() {
    return Span.fromContext(context);
  }

  Branch startStep(Event.StepStarted step, Instant time) {
    String kind = step.kind().name().toLowerCase(Locale.ROOT);
    AttributesBuilder attributes =
        Attributes.builder().put(Spans.STEP_PATH, step.step()).put("workbench.step.kind", kind);
    step.label().ifPresent(it -> attributes.putAll(spans.text("workbench.step.label", () -> it)));
    return phaseOf(step, time)
        .child(kind + " " + Spans.stepId(step.step()), step.phase(), attributes, time);
  }

  /** The span that a step of this one goes below: its phase's, unless this is in that phase. */
  private Branch phaseOf(Event.StepStarted step, Instant time) {
    String scope = step.step().substring(0, step.step().lastIndexOf('/') + 1);
    Branch current = phases.get(scope);
    if (current != null && !current.phase.equals(step.phase())) {
      phases.remove(scope);
      current.endPhase(RunStatus.COMPLETED, time);
    }
    if (step.phase().isEmpty() || step.phase().equals(phase)) {
      return this;
    }
    return phases.computeIfAbsent(
        scope,
        any -> child("phase " + step.phase().get(), step.phase(), Attributes.builder(), time));
  }

  private Branch child(
      String name, Optional<String> title, AttributesBuilder attributes, Instant time) {
    title.ifPresent(it -> attributes.put("workbench.phase", it));
    Branch child =
        new Branch(spans, context.with(spans.start(name, context, time, attributes)), title);
    child.parent = this;
    children.add(child);
    return child;
  }

  void callStarted(Event.CallStarted call, Instant time) {
    Attempt.start(spans, context, call, time)
        .map(attempt -> attempts.put(call.call(), attempt))
        .ifPresent(earlierDelivery -> earlierDelivery.end(RunStatus.SUSPENDED, time));
  }

  void callFinished(Event.CallFinished call, Instant time) {
    cause = call.failure();
    Attempt attempt = attempts.get(call.call());
    if (attempt != null) {
      attempt.finished(call, time);
    }
  }

  void toolStarted(ToolCall call, Instant time) {
    Optional.ofNullable(attempts.put(call.id(), Attempt.start(spans, context, call, time)))
        .ifPresent(earlier -> earlier.end(RunStatus.SUSPENDED, time));
  }

  /** One that never ran has had no start. */
  void toolFinished(ToolCall call, Instant time) {
    Optional.ofNullable(attempts.remove(call.id()))
        .orElseGet(() -> Attempt.start(spans, context, call, time))
        .finished(call, time);
  }

  void rejected(Event.AttemptRejected rejection, Instant time) {
    Failure.Kind kind = rejection.byCritic() ? Failure.Kind.REJECTED : Failure.Kind.INVALID_ANSWER;
    cause = Optional.of(new Failure(rejection.step(), kind, rejection.reason(), "", false));
    Attempt attempt = attempts.remove(rejection.call());
    if (attempt != null) {
      attempt.discarded(cause.get());
      attempt.end(RunStatus.FAILED, time);
    }
  }

  void note(String name, AttributesBuilder attributes, Instant time) {
    span().addEvent(name, attributes.build(), time);
  }

  void failedBy(Failure failure) {
    cause = Optional.of(failure);
  }

  /** Ends it, and first whatever is still open below it. */
  void end(RunStatus status, Instant time) {
    phases.values().forEach(open -> open.endPhase(status, time));
    List.copyOf(children).forEach(open -> open.end(status, time));
    attempts.values().forEach(attempt -> attempt.end(status, time));
    spans.status(span(), status, cause);
    span().end(time);
    if (parent != null) {
      parent.children.remove(this);
      parent.lastChildStatus = status;
      parent.lastChildEnd = time;
    }
  }

  /** No event ends a phase. It turns out to have ended with its last step, and as that did. */
  private void endPhase(RunStatus ifCutShort, Instant now) {
    if (children.isEmpty() && lastChildEnd != null) {
      end(lastChildStatus, lastChildEnd);
    } else {
      end(ifCutShort, now);
    }
  }
}
