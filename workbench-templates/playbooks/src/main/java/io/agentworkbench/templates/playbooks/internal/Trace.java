package io.agentworkbench.templates.playbooks.internal;

import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Which tasks take on which requirements. */
public final class Trace {
  private Trace() {}

  /** The requirements that a task cites, or else those of the nearest task that it is part of. */
  public static List<String> citations(TaskList list, Task task) {
    return Stream.concat(Stream.of(task), list.parents(task).stream())
        .map(Task::requirements)
        .filter(cited -> !cited.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** The tasks of each criterion. An optional task does not count, since it may never be done. */
  public static Map<String, List<String>> of(Requirements requirements, TaskList list) {
    List<Task> tasks =
        list.tasks().stream()
            .filter(
                task -> !task.optional() && list.parents(task).stream().noneMatch(Task::optional))
            .toList();
    Map<String, List<String>> trace = new LinkedHashMap<>();
    for (Requirements.Criterion criterion : requirements.criteria()) {
      trace.put(
          criterion.id(),
          tasks.stream()
              .filter(task -> criterion.citedBy(task.requirements()))
              .map(Task::id)
              .toList());
    }
    return trace;
  }
}
