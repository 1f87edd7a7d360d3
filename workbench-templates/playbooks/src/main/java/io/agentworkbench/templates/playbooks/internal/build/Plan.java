package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Judgement;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.tasks.internal.Cycles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The planner's answer. It can add dependencies, even against the order of the file, but it cannot
 * take one away or let tasks go side by side that the list does not.
 */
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

  /** The jobs, each of which also waits for those that it follows in the file. */
  List<Job> jobs(Backlog backlog) {
    List<Job> stated = stated(backlog);
    Map<String, String> keys = new HashMap<>();
    stated.forEach(job -> job.ids().forEach(id -> keys.put(id, job.key())));
    Map<String, Set<String>> above = above(stated, backlog, keys);
    Map<String, List<String>> needs = new LinkedHashMap<>();
    backlog.blocked().forEach(task -> needs.put(task.id(), List.of()));
    for (Job job : stated) {
      needs.put(job.key(), job.needs().stream().map(id -> keys.getOrDefault(id, id)).toList());
    }
    Map<String, List<String>> waits =
        Cycles.merge(needs, (job, other) -> above.getOrDefault(job, Set.of()).contains(other));
    return stated.stream().map(job -> job.after(waits.getOrDefault(job.key(), List.of()))).toList();
  }

  private static Map<String, Set<String>> above(
      List<Job> jobs, Backlog backlog, Map<String, String> keys) {
    Map<String, Set<String>> above = new HashMap<>();
    for (Job job : jobs) {
      above.put(
          job.key(),
          job.ids().stream()
              .flatMap(id -> backlog.follows().getOrDefault(id, List.of()).stream())
              .map(id -> keys.getOrDefault(id, id))
              .collect(toSet()));
    }
    return above;
  }

  /** One job for each entry. A task that the plan leaves out goes by what the list says. */
  private List<Job> stated(Backlog backlog) {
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
    List<Job> stated = stated(backlog);
    stated.forEach(job -> job.ids().forEach(id -> needs.put(id, job.needs())));
    List<String> cycle = Cycles.find(needs);
    if (!cycle.isEmpty()) {
      return Judgement.fail(
          "With the dependencies that the list states, " + Cycles.describe(cycle));
    }
    return misnamed(backlog)
        .or(() -> skipped(stated, backlog))
        .or(() -> Scope.problem(jobs.stream().flatMap(job -> job.files().stream()).toList()))
        .map(Judgement::fail)
        .orElse(Judgement.pass("the tasks can be put in order"));
  }

  /** A misspelt id would lose its dependency unnoticed. */
  private Optional<String> misnamed(Backlog backlog) {
    Set<String> ids = backlog.follows().keySet();
    Set<String> given = new HashSet<>();
    return jobs.stream()
        .flatMap(job -> Stream.concat(job.tasks().stream(), job.after().stream()))
        .filter(id -> !ids.isEmpty() && !ids.contains(id))
        .map(
            id ->
                "There is no task '%s' among the open ones. %s"
                    .formatted(id, Spelling.hint(id, ids)))
        .findFirst()
        .or(
            () ->
                jobs.stream()
                    .flatMap(job -> job.tasks().stream().distinct())
                    .filter(id -> !given.add(id))
                    .map(id -> "The task %s is in two jobs. Leave it in one.".formatted(id))
                    .findFirst());
  }

  /** Joining tasks must not carry one of them past another by accident. */
  private static Optional<String> skipped(List<Job> jobs, Backlog backlog) {
    for (Job joined : jobs.stream().filter(job -> job.items().size() > 1).toList()) {
      for (Job other : jobs) {
        if (!other.equals(joined)
            && followsOnly(joined, other, backlog)
            && followsOnly(other, joined, backlog)) {
          return Optional.of(
              "In the list, %s comes between %s. Add it to their job, or say with 'after' which job goes first."
                  .formatted(other.key(), String.join(" and ", joined.ids())));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean followsOnly(Job job, Job other, Backlog backlog) {
    return Collections.disjoint(job.needs(), other.ids())
        && job.ids().stream()
            .map(id -> backlog.follows().getOrDefault(id, List.of()))
            .anyMatch(above -> !Collections.disjoint(above, other.ids()));
  }
}
