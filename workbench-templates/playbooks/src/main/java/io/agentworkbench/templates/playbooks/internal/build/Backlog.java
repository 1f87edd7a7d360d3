package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.playbooks.BuildRequest;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.Requirements;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import io.agentworkbench.templates.tasks.internal.Cycles;
import io.agentworkbench.templates.tasks.internal.TaskSelection;
import io.agentworkbench.workspace.Baseline;
import io.agentworkbench.workspace.Destination;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a task list leaves to do, as the run found it.
 *
 * @param path of the list, in the workspace
 * @param documents the requirements and design that lie beside it
 * @param blocked the tasks that the list marks as blocked
 * @param requirements for each open task, the digest of the requirements that it cites
 * @param outdated finished tasks whose requirements have changed since
 * @param stacked whether each task gets a branch, and so must be checked without the later ones
 * @param follows for each id in the list, the open tasks that go first because they stand above it
 */
public record Backlog(
    String path,
    List<String> documents,
    List<OpenTask> items,
    List<Task> blocked,
    Map<String, String> requirements,
    List<String> outdated,
    List<String> warnings,
    @JsonProperty(defaultValue = "false") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean stacked,
    @JsonProperty(defaultValue = "{}") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, List<String>> follows) {
  public Backlog {
    follows = Objects.requireNonNullElse(follows, Map.of());
  }

  static final Action<BuildRequest, Backlog> READ =
      Action.of(
          "read-tasks",
          BuildRequest.class,
          Backlog.class,
          (request, context) -> read(context, request));

  /** What no implementer may change. */
  List<String> offLimits() {
    return Stream.concat(
            PlaybookSettings.PROTECTED.stream(),
            Stream.concat(Stream.of(path), documents.stream()).map(PathPatterns::literal))
        .toList();
  }

  /** Ticking the boxes of an uncommitted list would make a change that no branch can take. */
  private static String findList(ActionContext context, BuildRequest request) {
    Baseline start = context.workspace().baseline();
    Predicate<String> refused =
        path ->
            context.run().destination() != Destination.TREE
                && !context.run().dryRun()
                && (start.untracked().contains(path) || start.modified().contains(path));
    String path =
        refused.test(request.list())
            ? request.list()
            : TaskFiles.find(context.workspace().root(), request.list());
    if (refused.test(path)) {
      throw new WorkbenchException(
          path
              + " has uncommitted changes, and a branch holds none of your uncommitted work. Commit the list, and start a new run.");
    }
    return path;
  }

  private static Backlog read(ActionContext context, BuildRequest request) throws IOException {
    Path root = context.workspace().root();
    String path = findList(context, request);
    TaskList list = TaskList.parse(path, TaskList.read(root.resolve(path)).text());
    if (list.tasks().isEmpty()) {
      throw new WorkbenchException(
          path + ": there are no tasks. Write each as a checkbox: '- [ ] 1. Do this'.");
    }
    List<String> cycle = list.cycle();
    if (!cycle.isEmpty()) {
      throw new WorkbenchException(path + ": " + Cycles.describe(cycle));
    }
    TaskSelection selection = new TaskSelection(list, request.only(), request.includeOptional());
    Map<String, List<String>> follows = selection.follows();
    list.tasks().forEach(task -> follows.putIfAbsent(task.id(), List.of()));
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
    if (!context.run().dryRun()) {
      new UnwatchedList(Beginning.scope(context.step()), context).keep(path);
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
        list.warnings(),
        context.run().destination() == Destination.STACK,
        follows);
  }
}
