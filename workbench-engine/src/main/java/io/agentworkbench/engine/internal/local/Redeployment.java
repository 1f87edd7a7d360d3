package io.agentworkbench.engine.internal.local;

import com.google.common.collect.ImmutableList;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.internal.interpreter.RecordMatching;
import io.agentworkbench.engine.internal.interpreter.SessionEvents;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.Journal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a run goes on by itself, when the host may have been deployed anew since it began. */
final class Redeployment {
  private static final String RESTS = "the run cannot go on by itself: ";

  private Redeployment() {}

  /**
   * The events with which it goes on, repeating nothing.
   *
   * @throws WorkbenchException if it cannot, which is then on record too
   */
  static List<Event> opening(
      Engine engine, Journal journal, Ledger ledger, Workflow<?, ?> workflow) {
    RecordMatching.Plan plan = Preview.keeping(engine, ledger.runId(), journal.history(), workflow);
    if (!plan.lost().isEmpty() && !engine.store().posts(ledger.runId()).containsKey(Posts.CANCEL)) {
      throw rest(
          engine,
          journal,
          ledger,
          "the workflow has been edited, and cannot use the work of "
              + Texts.list(plan.lost().stream().map(StepPaths::display).toList())
              + ". Register the earlier definition again and give the new one another version, or resume the run, which repeats what the edit touches.");
    }
    return ImmutableList.<Event>builder()
        .addAll(plan.kept())
        .addAll(
            SessionEvents.resume(
                ledger, workflow, ResumeOptions.defaults(), List.of(), plan.rerun()))
        .build();
  }

  static WorkbenchException unregistered(Engine engine, String id) {
    try (Journal journal = engine.store().open(id)) {
      Ledger ledger = Ledger.of(id, journal.history());
      return rest(
          engine,
          journal,
          ledger,
          "version "
              + ledger.version()
              + " of its workflow is not registered. Register it, or pass the new version to resume().");
    }
  }

  /**
   * In a shared store nothing is put on record, since another instance may have the version. One
   * that has only other versions warns, as a deployment may have removed the last that had it.
   */
  static WorkbenchException leftToOthers(Ledger run, boolean hasOtherVersion) {
    String why =
        "It waits for an instance that has registered the workflow '%s' version %s."
            .formatted(run.start().workflow(), run.version());
    return hasOtherVersion
        ? new WorkbenchException(
            why + " If there is none, register that, or pass the new version to resume().")
        : new ConflictException(why);
  }

  /** Puts the reason among the run's failures, where whoever looks at the run finds it. */
  private static WorkbenchException rest(
      Engine engine, Journal journal, Ledger ledger, String why) {
    Failure reason = new Failure("", Failure.Kind.DEFINITION, RESTS + why, "", false);
    List<Failure> earlier = ledger.stop().map(Event.RunStopped::failures).orElse(List.of());
    if (!ledger.ended() && !earlier.contains(reason)) {
      Event.RunStopped stop =
          new Event.RunStopped(
              ledger.stop().map(Event.RunStopped::status).orElse(RunStatus.SUSPENDED),
              Optional.empty(),
              Stream.concat(
                      Stream.of(reason),
                      earlier.stream().filter(failure -> !failure.message().startsWith(RESTS)))
                  .toList(),
              ledger.worked());
      journal.append(
          new RunEvent(ledger.runId(), ledger.sequence() + 1, engine.clock().now(), stop));
    }
    return new WorkbenchException(reason.message());
  }
}
