package io.agentworkbench.templates.playbooks.internal.build;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.TestEvidence;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.templates.tasks.Task;
import java.util.List;
import java.util.stream.Stream;

/**
 * What became of a job.
 *
 * @param key the job's
 * @param staleDocs the documentation that it has outdated and not changed, each as "path: what"
 * @param doubts what a person has to accept before its boxes are ticked
 */
public record JobResult(
    String key,
    List<TaskResult> tasks,
    List<String> docUpdates,
    List<String> openIssues,
    @JsonProperty(defaultValue = "[]") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<TestEvidence.Doubt> doubts,
    @JsonProperty(defaultValue = "[]") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> staleDocs) {
  public JobResult {
    doubts = doubts == null ? List.of() : List.copyOf(doubts);
    staleDocs = staleDocs == null ? List.of() : List.copyOf(staleDocs);
  }

  static JobResult of(Job job, TaskResult.Status status, String detail) {
    return new JobResult(
        job.key(), results(job, status, detail), List.of(), List.of(), List.of(), List.of());
  }

  static JobResult done(JobState work) {
    Stream<String> findings =
        work.review().stream().flatMap(review -> review.findings().stream()).map(Finding::headline);
    return new JobResult(
        work.job().key(),
        results(work.job(), TaskResult.Status.DONE, work.answer().summary()),
        work.answer().docUpdates(),
        Stream.concat(findings, work.answer().openIssues().stream())
            .map(issue -> work.job().key() + ": " + issue)
            .toList(),
        work.evidence().orElseThrow().tests().doubts(),
        Stream.concat(
                work.answer().docUpdates().stream(),
                work.review().stream().flatMap(review -> review.staleDocs().stream()))
            .filter(note -> !note.isBlank() && !work.diff().paths().contains(StaleDocs.path(note)))
            .toList());
  }

  static JobResult blocked(Task task) {
    var result =
        new TaskResult(
            task.id(), task.title(), TaskResult.Status.BLOCKED, "the list marks it as blocked");
    return new JobResult(task.id(), List.of(result), List.of(), List.of(), List.of(), List.of());
  }

  /** A plan that was made again may have joined other tasks under the same key. */
  boolean isOf(Job job) {
    return tasks.stream().map(TaskResult::id).toList().equals(job.ids());
  }

  JobResult withIssue(String issue) {
    return new JobResult(
        key,
        tasks,
        docUpdates,
        Stream.concat(openIssues.stream(), Stream.of(issue)).toList(),
        doubts,
        staleDocs);
  }

  JobResult withDoubts(List<TestEvidence.Doubt> open) {
    return new JobResult(key, tasks, docUpdates, openIssues, open, staleDocs);
  }

  boolean doubted() {
    return !doubts.isEmpty();
  }

  private static List<TaskResult> results(Job job, TaskResult.Status status, String detail) {
    return job.items().stream()
        .map(item -> new TaskResult(item.id(), item.task().title(), status, detail))
        .toList();
  }
}
