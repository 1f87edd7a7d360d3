package io.agentworkbench.temporal.internal;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Driver;
import io.agentworkbench.engine.internal.interpreter.Openings;
import io.agentworkbench.engine.internal.interpreter.Preflight;
import io.agentworkbench.engine.internal.interpreter.ReplyRules;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Hosts the engine's driver in a Temporal workflow. */
public final class RunWorkflowImpl implements RunWorkflow {
  private static final int PAGE = 2_000;

  private final Registry registry;
  private final WorkflowJournal journal = new WorkflowJournal(Workflow.getInfo().getWorkflowId());
  private @Nullable Driver driver;
  private BooleanSupplier releasing = () -> false;
  private boolean cancelled;
  private boolean ended;

  public RunWorkflowImpl(Registry registry) {
    this.registry = registry;
  }

  @Override
  public Wire.Page run(Wire.Submission submission) {
    journal.restore(submission.history());
    cancelled |= submission.cancelled();
    // Temporal's own cancellation would end every wait at once, before the agents are stopped.
    CancellationScope.current()
        .getCancellationRequest()
        .thenApply(
            why -> {
              cancel();
              return why;
            });
    List<DefinitionException.Problem> refusal = new ArrayList<>();
    Workflow.newDetachedCancellationScope(
            () -> {
              try {
                drive(submission);
              } catch (DefinitionException e) {
                refusal.addAll(e.problems());
              } catch (WorkbenchException e) {
                refusal.add(
                    new DefinitionException.Problem(
                        "", "Temporal", String.valueOf(e.getMessage())));
              }
            })
        .run();
    ended = true;
    return new Wire.Page(Wire.entries(journal.after(0)), false, refusal.isEmpty(), false, refusal);
  }

  private void drive(Wire.Submission submission) {
    Ledger ledger = journal.ledger;
    Event.RunStarted asked = submission.start().orElseGet(ledger::start);
    String key = Registry.key(asked.workflow(), asked.version());
    WorkflowScheduler scheduler = new WorkflowScheduler();
    Dispatch dispatch = new Dispatch(scheduler, submission.tuning());
    Wire.WorkerFacts worker = dispatch.describe();
    if (!submission.definition().equals(worker.definitions().get(key))) {
      throw new WorkbenchException(
          worker.definitions().containsKey(key)
              ? "the workers have another definition of "
                  + key
                  + ". Give the changed workflow a new version, and register it on them."
              : "the workers do not have the workflow "
                  + key
                  + ". Register it on them; they have "
                  + worker.definitions().keySet()
                  + ".");
    }
    Registry.Entry entry = registry.get(key);
    if (!entry.digest().equals(submission.definition())) {
      // The facts above may come from the history. This fails only the task, so the run waits.
      throw new IllegalStateException(
          "This worker has another definition of "
              + key
              + " than its run began with. Restore that one, and give the edit a new version.");
    }
    List<Event> opening =
        submission.start().isPresent()
            ? List.of(started(submission, worker))
            : Wire.read("", submission.opening()).stream().map(RunEvent::event).toList();
    Limits limits =
        opening.getLast() instanceof Event.RunResumed resumed
            ? resumed.limits()
            : ((Event.RunStarted) opening.getLast()).limits();
    boolean writes = Preflight.check(entry.workflow(), worker.roster(), limits);
    List<DefinitionException.Problem> refused =
        worker.refused().map(all -> all.get(key)).orElse(List.of());
    if (!refused.isEmpty()) {
      throw new DefinitionException(asked.workflow(), refused);
    }
    opening.forEach(journal::record);
    dispatch.bind(Optional.ofNullable(ledger.labels().get(Wire.CHECKOUT_LABEL)));
    scheduler.capAgents(
        submission.tuning().concurrency() > 0
            ? submission.tuning().concurrency()
            : Math.min(worker.concurrency(), Wire.MOST_PENDING));
    ActivityEffects effects =
        new ActivityEffects(
            journal, scheduler, dispatch, entry, worker.roster(), writes, this::running);
    Driver started = new Driver(scheduler, effects, worker.roster(), entry.workflow());
    driver = started;
    releasing = effects::releasing;
    if (cancelled) {
      started.interrupt(Driver.Reason.CANCEL);
    }
    started.start(started::drive).join();
    if (ledger.stop().orElseThrow().status() == RunStatus.SUSPENDED) {
      continueAsNew(submission);
    }
    effects.release();
  }

  private static Event.RunStarted started(Wire.Submission submission, Wire.WorkerFacts worker) {
    Event.RunStarted asked = submission.start().orElseThrow();
    Map<String, String> labels = new TreeMap<>(asked.labels());
    labels.put(Wire.DEFINITION_LABEL, submission.definition());
    worker.checkout().ifPresent(checkout -> labels.put(Wire.CHECKOUT_LABEL, checkout));
    return new Event.RunStarted(
        asked.workflow(),
        asked.version(),
        asked.input(),
        worker.workspace(),
        submission.ownLimits() ? asked.limits() : worker.limits(),
        labels,
        false);
  }

  /** The next execution resumes from the events, as a process would from its journal. */
  private void continueAsNew(Wire.Submission submission) {
    Workflow.await(Workflow::isEveryHandlerFinished);
    Event resumed = Openings.goingOn(journal.ledger);
    Workflow.continueAsNew(
        new Wire.Submission(
            submission.definition(),
            submission.tuning(),
            Optional.empty(),
            true,
            Wire.entries(journal.after(0)),
            Wire.events(List.of(resumed)),
            cancelled));
  }

  private Driver running() {
    return requireNonNull(driver);
  }

  @Override
  public RunStatus status() {
    return busy()
        ? RunStatus.RUNNING
        : journal.ledger.stop().map(Event.RunStopped::status).orElse(RunStatus.FAILED);
  }

  private boolean busy() {
    boolean resting =
        journal.ledger.stop().filter(stop -> stop.status() == RunStatus.WAITING).isPresent();
    return !ended
        && (driver == null
            || !resting
            || releasing.getAsBoolean()
            || cancelled
            || journal.ledger.canGoOn());
  }

  @Override
  public Wire.Page events(long after) {
    List<RunEvent> events = journal.after(after);
    return new Wire.Page(
        Wire.entries(events.subList(0, Math.min(events.size(), PAGE))),
        events.size() > PAGE,
        driver != null,
        busy(),
        List.of());
  }

  @Override
  public String reply(String question, Reply reply) {
    Workflow.await(() -> driver != null || ended);
    try {
      ReplyRules.requireFit(
          ReplyRules.open(journal.ledger, question), reply, WorkflowScheduler.time());
    } catch (WorkbenchException refused) {
      return String.valueOf(refused.getMessage());
    }
    journal.record(new Event.QuestionAnswered(question, reply));
    running().wake();
    return "";
  }

  @Override
  public void cancel() {
    cancelled = true;
    if (driver != null) {
      driver.interrupt(Driver.Reason.CANCEL);
    }
  }
}
