package io.agentworkbench.templates.tasks.internal;

import static java.util.stream.Collectors.toSet;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which tasks of a list a run takes: the innermost open ones and, after its required children, each
 * parent that asks for more than they do.
 */
public final class TaskSelection {
  private static final int MAX_OPEN = 300;

  /** A line such as "_Requirements: 1.2_", which asks for no work. */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?i)[-*+_\\h]*(?:requirements?|role|validates|depends(?: on)?|boundary|需求|要件)[*_]{0,2}[:：].*");

  private final TaskList list;
  private final List<Task> work;
  private final Map<String, List<String>> needs = new HashMap<>();

  /** Takes {@code only} these tasks and what they depend on or, if there are none, all. */
  public TaskSelection(TaskList list, List<String> only, boolean includeOptional) {
    this.list = list;
    for (String id : only) {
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
                    includeOptional
                        || lineage(task).noneMatch(it -> it.optional() && !only.contains(it.id())))
            .toList();
    Set<Task> outer = open.stream().flatMap(task -> list.parents(task).stream()).collect(toSet());
    work = open.stream().filter(task -> !outer.contains(task) || hasOwnWork(list, task)).toList();
    Deque<Task> wanted = new ArrayDeque<>(only.isEmpty() ? work : inside(Set.copyOf(only)));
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
      if ((only.isEmpty() ? work.size() : needs.size()) > MAX_OPEN) {
        throw new WorkbenchException(
            "More than %d tasks are open. Split the list, or name some of them with --only."
                .formatted(MAX_OPEN));
      }
    }
  }

  /**
   * Whether a parent is more than the sum of its required children, so that they cannot tick it.
   */
  public static boolean hasOwnWork(TaskList list, Task parent) {
    return list.children(parent).stream().allMatch(Task::optional)
        || parent
            .detail()
            .lines()
            .anyMatch(line -> !line.isBlank() && !REFERENCE.matcher(line).matches());
  }

  /** Those asked for and those that they wait for, in the order of the file. */
  public List<Task> tasks() {
    return work.stream().filter(task -> needs.containsKey(task.id())).toList();
  }

  public List<String> needs(Task task) {
    return needs.getOrDefault(task.id(), List.of());
  }

  /** For each task, all those that go before it because they stand above it. */
  public Map<String, List<String>> follows() {
    List<String> order = List.copyOf(waits().keySet());
    Map<String, List<String>> follows = new LinkedHashMap<>();
    for (int i = 0; i < order.size(); i++) {
      String id = order.get(i);
      follows.put(id, order.subList(0, i).stream().filter(other -> follows(id, other)).toList());
    }
    return follows;
  }

  /** The tasks in rounds, each of which waits only for those before. The blocked are left out. */
  public List<List<String>> rounds() {
    Map<String, Integer> roundOf = new HashMap<>();
    List<List<String>> rounds = new ArrayList<>();
    waits()
        .forEach(
            (id, first) -> {
              if (!blocked(list.find(id).orElseThrow()) && roundOf.keySet().containsAll(first)) {
                int round =
                    first.stream().mapToInt(it -> roundOf.getOrDefault(it, 0) + 1).max().orElse(0);
                roundOf.put(id, round);
                if (round == rounds.size()) {
                  rounds.add(new ArrayList<>());
                }
                rounds.get(round).add(id);
              }
            });
    return rounds;
  }

  private Map<String, List<String>> waits() {
    Map<String, List<String>> stated = new LinkedHashMap<>();
    tasks().forEach(task -> stated.put(task.id(), needs(task)));
    return Cycles.merge(stated, this::follows);
  }

  private boolean follows(String id, String other) {
    return list.follows(list.find(id).orElseThrow(), list.find(other).orElseThrow());
  }

  public boolean blocked(Task task) {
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
