package io.agentworkbench.opentelemetry.internal;

import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The open spans of one run, from a start or resume until it ends or rests. */
public final class RunTrace {
  private final Spans spans;
  private final Branch root;
  private final Map<String, Branch> steps = new HashMap<>();
  private Instant latest;

  /** Starts the run's span below the current one. */
  public RunTrace(Spans spans, RunEvent first) {
    this.spans = spans;
    latest = first.time();
    AttributesBuilder attributes = Attributes.builder().put(Spans.OPERATION, "invoke_workflow");
    Optional<String> workflow =
        switch (first.event()) {
          case Event.RunStarted run -> {
            attributes
                .put("workbench.workflow.version", run.version())
                .put("workbench.run.dry", run.dryRun());
            yield Optional.of(run.workflow());
          }
          case Event.RunResumed run -> Optional.of(run.workflow());
          default -> Optional.empty();
        };
    // The conventions have called it both, and back ends differ in which they read.
    workflow.ifPresent(it -> attributes.put("gen_ai.workflow.name", it).put(Spans.AGENT_NAME, it));
    String name = "invoke_workflow" + workflow.map(it -> " " + it).orElse("");
    attributes.put("workbench.run.resumed", !(first.event() instanceof Event.RunStarted));
    Context host = Context.current();
    root =
        new Branch(spans, host.with(spans.start(name, host, latest, attributes)), Optional.empty());
  }

  public void accept(RunEvent entry) {
    Instant time = entry.time();
    switch (entry.event()) {
      case Event.Retired retired -> {
        // Written by the next session, so its time says nothing of this one.
        return;
      }
      case Event.StepStarted step ->
          steps.put(step.step(), around(step.step()).startStep(step, time));
      case Event.StepFinished step ->
          Optional.ofNullable(steps.remove(step.step()))
              .ifPresent(branch -> branch.end(step.status(), time));
      case Event.CallStarted call -> at(call.step()).callStarted(call, time);
      case Event.CallFinished call -> at(call.step()).callFinished(call, time);
      case Event.ToolStarted(ToolCall call) -> at(call.step()).toolStarted(call, time);
      case Event.ToolFinished(ToolCall call) -> at(call.step()).toolFinished(call, time);
      case Event.AttemptRejected rejected -> at(rejected.step()).rejected(rejected, time);
      case Event.GateChecked checked -> gate(checked.gate(), time);
      case Event.ArtifactSaved saved ->
          at(saved.artifact().step())
              .note(
                  "workbench.artifact.saved",
                  Attributes.builder()
                      .put("workbench.artifact.path", saved.artifact().path())
                      .put("workbench.artifact.size", saved.artifact().size()),
                  time);
      case Event.QuestionAsked asked ->
          at(asked.question().step())
              .note(
                  "workbench.question.asked",
                  question(asked.question().id())
                      .putAll(spans.text("workbench.question.text", asked.question()::text)),
                  time);
      case Event.QuestionAnswered answered ->
          root.note(
              "workbench.question.answered",
              question(answered.question())
                  .put("workbench.reply.kind", answered.reply().kind().name())
                  .putAll(spans.text("workbench.reply.by", answered.reply()::by))
                  .putAll(spans.text("workbench.reply.text", answered.reply()::text)),
              time);
      case Event.RunStopped stop -> {
        root.span().setAttribute("workbench.run.failures", stop.failures().size());
        // A failed pipeline is listed with its items, which say more.
        stop.failures().stream()
            .filter(failure -> !failure.tolerated() && failure.kind() != Failure.Kind.ITEMS)
            .findFirst()
            .ifPresent(root::failedBy);
        root.end(stop.status(), time);
      }
      default -> {}
    }
    latest = time;
  }

  /** Ends a session whose process died, at the time of its last event. */
  public void abandon() {
    root.end(RunStatus.SUSPENDED, latest);
  }

  private void gate(GateResult gate, Instant time) {
    for (GateResult.Rule rule : gate.rules()) {
      at(gate.step())
          .note(
              "workbench.gate.rule",
              Attributes.builder()
                  .put("workbench.rule.name", rule.name())
                  .put("workbench.rule.status", rule.judgement().status().name())
                  .putAll(spans.text("workbench.rule.evidence", rule.judgement()::evidence)),
              time);
    }
  }

  private static AttributesBuilder question(String id) {
    return Attributes.builder().put("workbench.question.id", id);
  }

  /** The step, or the nearest open one that holds it. Paths give the nesting, never threads. */
  private Branch at(String path) {
    Branch step = steps.get(path);
    return step == null ? around(path) : step;
  }

  private Branch around(String path) {
    return StepPaths.parent(path).map(this::at).orElse(root);
  }
}
