package io.agentworkbench.templates.playbooks.internal.swarm;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Judgement;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The coordinator's plan. With one worker, the goal is not split. */
public record Split(
    @JsonPropertyDescription("Why you split the work in this way, or why you did not.")
        String reason,
    @JsonPropertyDescription(
            "What must be true at the end, each testable. The first is R1, the second R2, and so on.")
        List<String> requirements,
    @JsonPropertyDescription(
            "The names, signatures and formats where the parts meet. Empty with one worker.")
        String contract,
    List<Worker> workers) {

  /** One agent's share. */
  public record Worker(
      @JsonPropertyDescription("A short name of its own, such as 'parser'.") String name,
      @JsonPropertyDescription("All that it must know to do its part without asking.") String task,
      @JsonPropertyDescription(
              "The files and folders that it alone may change, tests included, from the project's root.")
          List<String> files,
      @JsonPropertyDescription("The requirements that it works on, such as R1.")
          List<String> requirements) {

    Scope scope() {
      return Scope.of(files, PlaybookSettings.PROTECTED);
    }
  }

  Map<String, String> numbered() {
    Map<String, String> numbered = new LinkedHashMap<>();
    requirements.forEach(requirement -> numbered.put("R" + (numbered.size() + 1), requirement));
    return numbered;
  }

  Scope scope() {
    return Scope.of(
        workers.stream().flatMap(worker -> worker.files().stream()).toList(),
        PlaybookSettings.PROTECTED);
  }

  Judgement judge(int mostWorkers) {
    List<String> problems = new ArrayList<>();
    if (workers.isEmpty() || workers.size() > mostWorkers) {
      return Judgement.fail("Name 1 to %d workers, not %d.".formatted(mostWorkers, workers.size()));
    }
    if (requirements.isEmpty()) {
      problems.add("State at least one requirement.");
    }
    numbered().keySet().stream()
        .filter(id -> workers.stream().noneMatch(worker -> worker.requirements().contains(id)))
        .forEach(id -> problems.add("No worker has the requirement " + id + "."));
    for (int at = 0; at < workers.size(); at++) {
      Worker worker = workers.get(at);
      Scope.problem(worker.files()).ifPresent(problems::add);
      if (worker.files().isEmpty() || worker.name().isBlank()) {
        problems.add("Each worker needs a name, and files of its own.");
      }
      for (Worker other : workers.subList(0, at)) {
        List<String> shared = worker.scope().sharedWith(other.scope());
        if (!shared.isEmpty()) {
          problems.add(
              "%s and %s overlap in %s. Give each file to one of them, or do not split there."
                  .formatted(other.name(), worker.name(), shared));
        }
        if (other.name().equals(worker.name())) {
          problems.add("Two workers are called " + worker.name() + ".");
        }
      }
    }
    return problems.isEmpty()
        ? Judgement.pass("each worker has files of its own")
        : Judgement.fail(String.join("\n", problems));
  }
}
