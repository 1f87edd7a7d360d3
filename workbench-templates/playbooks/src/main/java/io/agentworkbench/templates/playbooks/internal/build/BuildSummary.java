package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Outcome;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.playbooks.BuildResult;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.workspace.ChangeDescription;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts together what a build did. */
record BuildSummary(Backlog backlog, BuildProgress progress) {
  BuildResult result(Diff diff, Optional<Outcome<FeatureTrial.Found>> qa) {
    List<String> order =
        Stream.concat(backlog.items().stream().map(OpenTask::task), backlog.blocked().stream())
            .sorted(Comparator.comparingInt(Task::line))
            .map(Task::id)
            .toList();
    List<TaskResult> tasks =
        progress
            .results()
            .sorted(Comparator.comparingInt(task -> order.indexOf(task.id())))
            .toList();
    BuildResult.Builder result =
        BuildResult.builder()
            .list(backlog.path())
            .tasks(tasks)
            .groups(progress.groups())
            .changedFiles(diff.paths())
            .outdatedTasks(backlog.outdated())
            .addAllOpenIssues(backlog.warnings());
    progress
        .endings()
        .forEach(
            ending ->
                result.addAllDocUpdates(ending.docUpdates()).addAllOpenIssues(ending.openIssues()));
    for (TaskResult task : tasks) {
      if (task.status() != TaskResult.Status.DONE) {
        String verb = task.status() == TaskResult.Status.FAILED ? "failed" : "was not started";
        result.addFailures("Task %s %s: %s".formatted(task.id(), verb, task.detail()));
      }
    }
    qa.ifPresent(outcome -> addQa(outcome, result));
    return result.build();
  }

  static ChangeDescription description(BuildResult result, BuildProgress progress) {
    List<TaskResult> done =
        result.tasks().stream().filter(task -> task.status() == TaskResult.Status.DONE).toList();
    return new ChangeDescription(
        done.size() == 1
            ? done.getFirst().title()
            : "Build %s of %s".formatted(PlainText.count(done.size(), "task"), result.list()),
        done.stream()
            .map(task -> "- %s %s: %s".formatted(task.id(), task.title(), task.detail()))
            .collect(Collectors.joining("\n")),
        Stream.concat(result.failures().stream(), result.openIssues().stream()).toList(),
        progress.parts());
  }

  private static void addQa(Outcome<FeatureTrial.Found> qa, BuildResult.Builder result) {
    if (!qa.succeeded()) {
      result.addFailures("QA gave no verdict: " + qa.failures());
    }
    for (Finding finding : qa.value().map(it -> it.answer().findings()).orElse(List.of())) {
      if (finding.severity().blocks()) {
        result.addFailures("QA found " + finding.headline());
      } else {
        result.addOpenIssues("QA: " + finding.headline());
      }
    }
  }
}
