package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.templates.tasks.Task;
import java.util.List;
import java.util.stream.Stream;

/**
 * What became of a job.
 *
 * @param key the job's
 */
public record Ending(
    String key, List<TaskResult> tasks, List<String> docUpdates, List<String> openIssues) {
  static Ending of(Job job, TaskResult.Status status, String detail) {
    return new Ending(job.key(), results(job, status, detail), List.of(), List.of());
  }

  static Ending done(Work work) {
    Stream<String> findings =
        work.review().stream().flatMap(review -> review.findings().stream()).map(Finding::headline);
    return new Ending(
        work.job().key(),
        results(work.job(), TaskResult.Status.DONE, work.handoff().summary()),
        work.handoff().docUpdates(),
        Stream.concat(findings, work.handoff().openIssues().stream())
            .map(issue -> work.job().key() + ": " + issue)
            .toList());
  }

  static Ending blocked(Task task) {
    var result =
        new TaskResult(
            task.id(), task.title(), TaskResult.Status.BLOCKED, "the list marks it as blocked");
    return new Ending(task.id(), List.of(result), List.of(), List.of());
  }

  Ending withIssue(String issue) {
    return new Ending(
        key, tasks, docUpdates, Stream.concat(openIssues.stream(), Stream.of(issue)).toList());
  }

  private static List<TaskResult> results(Job job, TaskResult.Status status, String detail) {
    return job.items().stream()
        .map(item -> new TaskResult(item.id(), item.task().title(), status, detail))
        .toList();
  }
}
