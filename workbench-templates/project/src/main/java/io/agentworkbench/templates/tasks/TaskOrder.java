package io.agentworkbench.templates.tasks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import io.agentworkbench.templates.tasks.TaskReader.Draft;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What a list says about order in an exact form: marks, dependency lines and Kiro's waves. */
final class TaskOrder {
  private final Map<String, Set<String>> dependsOn = new HashMap<>();
  private final Map<String, Integer> waves = new LinkedHashMap<>();

  /** For a task that need not wait for those above it, the first line of those, from 1. */
  private final Map<String, Integer> freeFrom = new HashMap<>();

  TaskOrder(TaskReader list) {
    Map<Optional<String>, Draft> lastChild = new HashMap<>();
    Map<String, Integer> runStart = new HashMap<>();
    Set<Integer> inTasks = new HashSet<>();
    for (Draft task : list.drafts) {
      Draft above = lastChild.put(task.parent(), task);
      int line = task.box().line();
      if (task.box().tags().contains("P")) {
        // A heading or any other text between two marked tasks may well mean "and then".
        boolean beside =
            above != null
                && IntStream.range(above.box().line(), line)
                    .allMatch(it -> inTasks.contains(it) || list.text.get(it).isBlank());
        int start = above != null && beside ? runStart.getOrDefault(above.id(), line) : line;
        runStart.put(task.id(), start);
        freeFrom.put(task.id(), start + 1);
      }
      inTasks.add(line);
      inTasks.addAll(task.detail());
      link(list, task);
    }
    list.lines.fences().forEach(fence -> readWaves(list, fence));
  }

  private void link(TaskReader list, Draft task) {
    Citations.Needs needs = Citations.dependencies(list.prose(task), list.byLabel.keySet());
    boolean complete = needs.complete();
    for (String label : needs.labels()) {
      List<Draft> named = list.byLabel.getOrDefault(label, List.of());
      if (named.size() == 1) {
        Draft needed = named.getFirst();
        add(task.id(), needed.id());
        // To wait only for a task that is left out, or for its own parent, is to wait for nothing.
        complete &= !needed.leftOut() && !task.lineage().contains(needed.id());
      } else {
        complete = false;
        list.warnings.put(
            task.box().line(),
            "%s depends on %s, and there is %s such task. Correct the id."
                .formatted(task.id(), label, named.isEmpty() ? "no" : "more than one"));
      }
    }
    if (complete) {
      freeFrom.put(task.id(), 1);
    }
  }

  private void add(String task, String needed) {
    if (!task.equals(needed)) {
      dependsOn.computeIfAbsent(task, any -> new LinkedHashSet<>()).add(needed);
    }
  }

  private void readWaves(TaskReader list, MarkdownLines.Fence fence) {
    String json =
        IntStream.range(fence.start() + 1, fence.end() - 1)
            .mapToObj(list.lines::raw)
            .collect(joining("\n"));
    if (!json.contains("\"waves\"") || fence.indent() > 0) {
      return;
    }
    try {
      List<List<String>> all = new ArrayList<>();
      YamlNode graph = Yaml.parse(json.replace('\t', ' '), "JSON");
      for (YamlNode wave : graph.require("waves").items()) {
        all.add((wave.isMapping() ? wave.require("tasks") : wave).texts());
      }
      graph.throwIfProblems();
      Set<String> seen = new HashSet<>(waves.keySet());
      for (String id : all.stream().flatMap(List::stream).toList()) {
        if (list.byLabel.getOrDefault(id, List.of()).size() != 1 || !seen.add(id)) {
          throw new WorkbenchException("'" + id + "' must be one task, in one wave.");
        }
      }
      // A parent comes with its children, wherever it is listed itself.
      list.drafts.stream()
          .filter(task -> seen.contains(task.id()))
          .toList()
          .forEach(task -> task.parent().ifPresent(seen::remove));
      List<String> before = List.of();
      for (List<String> listed : all) {
        List<String> wave = listed.stream().filter(seen::contains).toList();
        int number = waves.size();
        for (String id : wave) {
          waves.put(id, number);
          before.forEach(needed -> add(id, needed));
        }
        before = wave.isEmpty() ? before : wave;
      }
    } catch (WorkbenchException e) {
      list.warnings.put(
          fence.start(),
          "these waves cannot be read, so the order of the file holds. "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  List<String> dependsOn(String id) {
    return List.copyOf(dependsOn.getOrDefault(id, Set.of()));
  }

  /** The tasks of all earlier waves, since the last one may hold only tasks that are not built. */
  List<String> wavesBefore(String id) {
    int own = waves.getOrDefault(id, 0);
    return waves.keySet().stream().takeWhile(other -> waves.getOrDefault(other, 0) < own).toList();
  }

  /** Whether the list lets a task go without another above it. Each comes with its parents. */
  boolean frees(List<Task> task, List<Task> above) {
    int line = above.getFirst().line();
    Optional<Task> own = inWave(task);
    Optional<Task> other = inWave(above);
    return (own.isPresent() && other.isPresent() && !own.equals(other))
        || task.stream()
            .anyMatch(it -> line < it.line() && freeFrom.getOrDefault(it.id(), it.line()) <= line);
  }

  private Optional<Task> inWave(List<Task> lineage) {
    return lineage.stream().filter(task -> waves.containsKey(task.id())).findFirst();
  }
}
