package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.toMap;

import io.agentworkbench.Action;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.playbooks.BuildRequest;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.Requirements;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import io.agentworkbench.templates.tasks.internal.Cycles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a task list leaves to do, as the run found it.
 *
 * @param path of the list, in the workspace
 * @param documents the requirements and design that lie beside it
 * @param blocked the tasks that the list marks as blocked
 * @param requirements for each open task, the digest of the requirements that it cites
 * @param outdated finished tasks whose requirements have changed since
 */
public record Backlog(
    String path,
    List<String> documents,
    List<OpenTask> items,
    List<Task> blocked,
    Map<String, String> requirements,
    List<String> outdated,
    List<String> warnings) {

  private static final int MAX_OPEN = 300;

  static final Action<BuildRequest, Backlog> READ =
      Action.of(
          "read-tasks",
          BuildRequest.class,
          Backlog.class,
          (request, context) -> read(context.workspace().root(), request));

  /** What no implementer may change. */
  List<String> offLimits() {
    return Stream.concat(
            PlaybookSettings.PROTECTED.stream(),
            Stream.concat(Stream.of(path), documents.stream()).map(PathPatterns::literal))
        .toList();
  }

  private static Backlog read(Path root, BuildRequest request) throws IOException {
    String path = TaskFiles.find(root, request.list());
    TaskList list = TaskList.parse(path, TaskList.read(root.resolve(path)).text());
    if (list.tasks().isEmpty()) {
      throw new WorkbenchException(
          path + ": there are no tasks. Write each as a checkbox: '- [ ] 1. Do this'.");
    }
    List<String> cycle = list.cycle();
    if (!cycle.isEmpty()) {
      throw new WorkbenchException(path + ": " + Cycles.describe(cycle));
    }
    TaskSelection selection = new TaskSelection(list, request, MAX_OPEN);
    List<OpenTask> items = new ArrayList<>();
    List<Task> blocked = new ArrayList<>();
    for (Task task : selection.tasks()) {
      if (selection.blocked(task)) {
        blocked.add(task);
      } else {
        OpenTask item = OpenTask.of(list, task, selection.needs(task));
        Optional<String> odd = Scope.problem(item.files());
        if (odd.isPresent() && OpenTask.statedFiles(task).isPresent()) {
          throw new WorkbenchException("%s:%d: %s".formatted(path, task.line(), odd.get()));
        }
        items.add(item);
      }
    }
    List<String> documents = TaskFiles.documents(root, path);
    MetRequirements met = new MetRequirements(root, path);
    Requirements cited = Requirements.read(TaskFiles.requirements(root, documents));
    return new Backlog(
        path,
        documents,
        items,
        blocked,
        items.stream()
            .collect(toMap(OpenTask::id, item -> MetRequirements.digest(cited, list, item.task()))),
        met.outdated(list, cited),
        list.warnings());
  }
}
