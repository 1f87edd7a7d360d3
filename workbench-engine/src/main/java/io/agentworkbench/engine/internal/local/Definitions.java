package io.agentworkbench.engine.internal.local;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.ledger.Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The workflows under which an engine takes up runs by itself. */
final class Definitions {
  private final Map<List<String>, Workflow<?, ?>> registered = new HashMap<>();

  /** Those of the runs that have come to wait for a time or a signal here, registered or not. */
  private final Map<String, Workflow<?, ?>> lent = new ConcurrentHashMap<>();

  Definitions(List<Workflow<?, ?>> workflows) {
    for (Workflow<?, ?> workflow : workflows) {
      if (registered.put(List.of(workflow.name(), workflow.version()), workflow) != null) {
        throw new WorkbenchException(
            workflow + " is registered twice. Give one of them another name or version.");
      }
    }
  }

  /** False if it is certain, without reading the run, that there is none for it. */
  boolean mayHave(String id) {
    return !registered.isEmpty() || lent.containsKey(id);
  }

  /** Whether there is one of the run's name, in any version. */
  boolean knows(Ledger run) {
    return of(run).isPresent()
        || registered.keySet().stream()
            .anyMatch(key -> key.getFirst().equals(run.start().workflow()));
  }

  /** The versions that it has, by name. */
  Map<String, Set<String>> versions() {
    return Stream.concat(registered.values().stream(), lent.values().stream())
        .collect(
            Collectors.groupingBy(
                Workflow::name, Collectors.mapping(Workflow::version, Collectors.toSet())));
  }

  Optional<Workflow<?, ?>> of(Ledger run) {
    List<String> key = List.of(run.start().workflow(), run.version());
    return Optional.<Workflow<?, ?>>ofNullable(lent.get(run.runId()))
        .filter(own -> key.equals(List.of(own.name(), own.version())))
        .or(() -> Optional.ofNullable(registered.get(key)));
  }

  Workflow<?, ?> required(Ledger run) {
    return of(run)
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "Run '%s' is of the workflow '%s' version %s, which is not registered. Register it, or pass the workflow to resume()."
                        .formatted(run.runId(), run.start().workflow(), run.version())));
  }

  void keep(String id, Workflow<?, ?> workflow) {
    lent.put(id, workflow);
  }

  void drop(String id) {
    lent.remove(id);
  }
}
