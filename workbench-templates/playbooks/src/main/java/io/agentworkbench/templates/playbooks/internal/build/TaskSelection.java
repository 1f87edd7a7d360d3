package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.toSet;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.playbooks.BuildRequest;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which tasks of a list a run takes: the innermost open ones and, after its required children, each
 * parent that asks for more than they do.
 */
final class TaskSelection {
  /** A line such as "_Requirements: 1.2_", which asks for no work. */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?i)[-*+_\\h]*(?:requirements?|role|validates|depends(?: on)?|boundary|需求|要件)[*_]{0,2}[:：].*");

  private final TaskList list;
  private final List<Task> work;
  private final Map<String, List<String>> needs = new HashMap<>();

  TaskSelection(TaskList list, BuildRequest request, int most) {
    this.list = list;
    for (String id : request.only()) {
      if (list.find(id).isEmpty()) {
        List<String> ids = list.tasks().stream().map(Task::id).toList();
        throw new WorkbenchException(
            "There is no task '%s'. %s".formatted(id, Spelling.hint(id, ids)));
      }
    }
    List<Task> open =
        list.tasks().stream()
            .filter(task -> task.state() != Task.State.DONE)
            .filter(
                task ->
                    request.includeOptional()
                        || lineage(task)
                            .noneMatch(it -> it.optional() && !request.only().contains(it.id())))
            .toList();
    Set<Task> outer = open.stream().flatMap(task -> list.parents(task).stream()).collect(toSet());
    work = open.stream().filter(task -> !outer.contains(task) || hasOwnWork(list, task)).toList();
    Deque<Task> wanted =
        new ArrayDeque<>(request.only().isEmpty() ? work : inside(Set.copyOf(request.only())));
    while (!wanted.isEmpty()) {
      Task task = wanted.pop();
      if (!needs.containsKey(task.id())) {
        Stream<Task> required = list.children(task).stream().filter(child -> !child.optional());
        List<Task> first =
            inside(
                Stream.concat(list.prerequisites(task).stream(), required)
                    .map(Task::id)
                    .collect(toSet()));
        needs.put(task.id(), first.stream().map(Task::id).toList());
        wanted.addAll(first);
      }
      if (needs.size() > most) {
        throw new WorkbenchException(
            "More than %d tasks are open. Split the list, or name some of them with --only."
                .formatted(most));
      }
    }
  }

  /**
   * Whether a parent is more than the sum of its required children, so that they cannot tick it.
   */
  static boolean hasOwnWork(TaskList list, Task parent) {
    return list.children(parent).stream().allMatch(Task::optional)
        || parent
            .detail()
            .lines()
            .anyMatch(line -> !line.isBlank() && !REFERENCE.matcher(line).matches());
  }

  /** Those asked for and those that they wait for, in the order of the file. */
  List<Task> tasks() {
    return work.stream().filter(task -> needs.containsKey(task.id())).toList();
  }

  List<String> needs(Task task) {
    return needs.getOrDefault(task.id(), List.of());
  }

  boolean blocked(Task task) {
    return lineage(task).anyMatch(it -> it.state() == Task.State.BLOCKED);
  }

  private List<Task> inside(Set<String> ids) {
    return work.stream()
        .filter(task -> lineage(task).anyMatch(it -> ids.contains(it.id())))
        .toList();
  }

  private Stream<Task> lineage(Task task) {
    return Stream.concat(Stream.of(task), list.parents(task).stream());
  }
}
