package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.Retirements;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.Definition;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.workspace.Destination;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The events with which a session of a run begins. */
public final class SessionEvents {
  private SessionEvents() {}

  public static <I> Event.RunStarted start(
      Workflow<I, ?> workflow,
      I input,
      RunOptions options,
      Limits limits,
      Optional<String> workspace) {
    JsonNode json = Json.tree(requireNonNull(input, "A run's input cannot be null.")).deepCopy();
    Schemas.requireFit(workflow.input(), json, "The input of '" + workflow.name() + "'");
    Optional<Destination> branch =
        Optional.of(options.destination()).filter(it -> it != Destination.TREE);
    if (branch.isPresent() && options.isolation().equals(Optional.of(false))) {
      throw new WorkbenchException(
          "A run in place changes your tree, so it cannot deliver to '%s'. Ask for one of the two."
              .formatted(branch.get().word()));
    }
    return new Event.RunStarted(
        workflow.name(),
        workflow.version(),
        json,
        workspace,
        limits,
        options.labels(),
        options.dryRun(),
        options
            .isolation()
            .orElseGet(
                () -> branch.isPresent() || DeliverySteps.in(Definition.graphOf(workflow).root())),
        branch);
  }

  /** The records that a resume gives up. */
  public static List<Event.Retired> retirements(
      Ledger ledger, Workflow<?, ?> workflow, ResumeOptions options) {
    if (!ledger.start().workflow().equals(workflow.name())) {
      throw new WorkbenchException(
          "Run '"
              + ledger.runId()
              + "' is of the workflow '"
              + ledger.start().workflow()
              + "', not '"
              + workflow.name()
              + "'. Resume it with that one.");
    }
    return Stream.concat(
            Stream.of(Retirements.ofFailures(ledger, options.retriesFailed())),
            options.fromStep().stream()
                .flatMap(
                    step ->
                        Stream.of(
                            Retirements.ofSignals(ledger, step), Retirements.from(ledger, step))))
        .toList();
  }

  /** Retirements come first, so that a crash between them and the resume loses neither. */
  public static List<Event> resume(
      Ledger ledger,
      Workflow<?, ?> workflow,
      ResumeOptions options,
      List<Event.Retired> retirements,
      List<String> rerun) {
    Map<String, String> labels = new TreeMap<>(ledger.labels());
    labels.putAll(options.labels());
    List<Event> opening = new ArrayList<>(retirements);
    opening.add(
        new Event.RunResumed(
            ledger.start().workflow(),
            options.limits().orElse(ledger.limits()),
            Collections.unmodifiableMap(labels),
            rerun,
            options.acceptsChanges(),
            Optional.of(workflow.version()).filter(version -> !version.equals(ledger.version()))));
    return opening;
  }

  /** A run goes on just as it was. */
  public static Event.RunResumed goingOn(Ledger ledger) {
    return new Event.RunResumed(
        ledger.start().workflow(),
        ledger.limits(),
        ledger.labels(),
        List.of(),
        false,
        Optional.empty());
  }
}
