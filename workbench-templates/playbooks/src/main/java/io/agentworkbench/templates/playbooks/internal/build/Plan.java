package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Judgement;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.tasks.internal.Cycles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The planner's answer. It can add to the order that the list states, and never take from it. */
public record Plan(List<Entry> jobs) {
  /** The work of one implementer. */
  public record Entry(
      @JsonPropertyDescription(
              "The id of one task. Several only if the checks cannot pass until all of them are done.")
          List<String> tasks,
      @JsonPropertyDescription(
              "Every file or folder that it may create, change or delete, from the project's root. \".\" if you cannot tell.")
          List<String> files,
      @JsonPropertyDescription("The ids of the open tasks whose results it builds on.")
          List<String> after,
      @JsonPropertyDescription(
              "One of the given 'roles', if it suits the job better than a general implementer.")
          Optional<String> role) {}

  static final Plan NONE = new Plan(List.of());

  /** One job for each entry. A task that the plan leaves out goes by what the list says. */
  List<Job> jobs(Backlog backlog) {
    Set<String> open = backlog.items().stream().map(OpenTask::id).collect(toSet());
    backlog.blocked().forEach(task -> open.add(task.id()));
    Map<Entry, List<OpenTask>> members = new LinkedHashMap<>();
    for (OpenTask item : backlog.items()) {
      Entry entry =
          jobs.stream()
              .filter(job -> job.tasks().contains(item.id()))
              .findFirst()
              .orElse(
                  new Entry(
                      List.of(item.id()), List.of(Scope.EVERYTHING), List.of(), Optional.empty()));
      members.computeIfAbsent(entry, any -> new ArrayList<>()).add(item);
    }
    List<Job> all = new ArrayList<>();
    members.forEach(
        (entry, items) -> {
          List<String> files =
              items.stream()
                  .flatMap(item -> OpenTask.statedFiles(item.task()).orElse(entry.files()).stream())
                  .toList();
          List<String> needs =
              Stream.concat(
                      items.stream().flatMap(item -> item.needs().stream()), entry.after().stream())
                  .filter(
                      id ->
                          open.contains(id)
                              && items.stream().noneMatch(item -> item.id().equals(id)))
                  .distinct()
                  .toList();
          all.add(new Job(items, Scope.of(files, backlog.offLimits()), needs, false));
        });
    return all;
  }

  Judgement judge(Backlog backlog) {
    Map<String, List<String>> needs = new LinkedHashMap<>();
    jobs(backlog).forEach(job -> job.ids().forEach(id -> needs.put(id, job.needs())));
    List<String> cycle = Cycles.find(needs);
    if (!cycle.isEmpty()) {
      return Judgement.fail(
          "With the dependencies that the list states, " + Cycles.describe(cycle));
    }
    return Scope.problem(jobs.stream().flatMap(job -> job.files().stream()).toList())
        .map(Judgement::fail)
        .orElse(Judgement.pass("the tasks can be put in order"));
  }
}
