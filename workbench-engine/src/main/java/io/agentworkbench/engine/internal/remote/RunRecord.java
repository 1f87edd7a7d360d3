package io.agentworkbench.engine.internal.remote;

import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.internal.interpreter.NoteRules;
import io.agentworkbench.engine.internal.interpreter.ReplyRules;
import io.agentworkbench.engine.internal.interpreter.SessionEvents;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Signal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A run's events in memory. The cluster is what makes them durable. */
public class RunRecord implements Backend.Run {
  final Ledger ledger;
  private final List<RunEvent> events = new ArrayList<>();

  public RunRecord(String runId) {
    ledger = new Ledger(runId);
  }

  @Override
  public void add(RunEvent event) {
    ledger.apply(event);
    events.add(event);
  }

  @Override
  public List<RunEvent> events() {
    return Collections.unmodifiableList(events);
  }

  @Override
  public <O> RunResult<O> result(Shape<O> output, boolean busy) {
    return busy
        ? ledger.picture(
            output,
            new Event.RunStopped(RunStatus.RUNNING, Optional.empty(), List.of(), ledger.worked()))
        : ledger.picture(output, RunStatus.SUSPENDED);
  }

  @Override
  public void requireTakes(String questionId, Reply reply, Instant now) {
    ReplyRules.requireFit(ReplyRules.open(ledger, questionId), reply, now);
  }

  @Override
  public void requireTakesNote(String text) {
    NoteRules.steering(ledger, "", text);
  }

  @Override
  public boolean takes(Signal signal) {
    return SignalRules.admits(ledger, signal, Optional.empty());
  }

  @Override
  public <I> Backend.Opening start(Workflow<I, ?> workflow, I input, RunOptions options) {
    if (options.dryRun() || options.workspace().isPresent()) {
      throw new WorkbenchException(
          options.dryRun()
              ? "A dry run needs no cluster. Run it on the embedded engine."
              : "On a cluster a run works in its worker's workspace. Set the workspace on the worker.");
    }
    Registry.requirePortable(workflow);
    Event start =
        SessionEvents.start(
            workflow, input, options, options.limits().orElse(Limits.defaults()), Optional.empty());
    return new Backend.Opening(
        Registry.digest(workflow), List.of(start), options.limits().isPresent());
  }

  @Override
  public Backend.Opening resume(Workflow<?, ?> workflow, ResumeOptions options) {
    Ledger begun = Ledger.of(ledger.runId(), events);
    List<Event> opening =
        SessionEvents.resume(
            begun,
            workflow,
            options,
            SessionEvents.retirements(begun, workflow, options),
            List.of());
    String digest = Registry.digest(workflow);
    if (!digest.equals(begun.labels().get(Messages.DEFINITION_LABEL))) {
      throw new WorkbenchException(
          "Run '%s' began under another definition of '%s', and on a cluster a run cannot change its definition. Resume it with the original, or start a new run."
              .formatted(begun.runId(), workflow.name()));
    }
    return new Backend.Opening(
        digest,
        Stream.concat(NoteRules.resuming(begun, options).stream(), opening.stream()).toList(),
        true);
  }
}
