package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.toSet;

import io.agentworkbench.templates.blocks.TestEvidence;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.workspace.ChangeDescription;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The state of a build between two groups.
 *
 * @param groups the ids of the tasks that were worked on together, in order
 * @param green whether the checks pass on the tree as it is
 * @param tests what the tests say about the accepted work
 * @param parts the tasks that were accepted together, each time with the tree that was checked
 */
public record BuildProgress(
    List<Job> waiting,
    List<JobResult> endings,
    List<List<String>> groups,
    boolean green,
    Optional<TestEvidence> tests,
    List<ChangeDescription.Part> parts) {
  static BuildProgress start(Backlog backlog, Plan plan, boolean green, Checkpoint first) {
    List<JobResult> blocked = backlog.blocked().stream().map(JobResult::blocked).toList();
    return new BuildProgress(
            plan.jobs(backlog),
            blocked,
            List.of(),
            green || !first.accepted().isEmpty(),
            Optional.empty(),
            List.of())
        .after(List.of(), first.accepted(), first.tree());
  }

  /** The jobs that wait for nothing and share no file, in the order of the list. */
  List<Job> next(int most) {
    return next(waiting, ids(true), most);
  }

  /** The groups to come, if every job passes. */
  List<List<String>> forecast(int most) {
    List<Job> rest = new ArrayList<>(waiting);
    Set<String> done = new HashSet<>(ids(true));
    List<List<String>> rounds = new ArrayList<>();
    for (List<Job> group = next(most); !group.isEmpty(); group = next(rest, done, most)) {
      rounds.add(group.stream().map(job -> String.join(" with ", job.ids())).toList());
      group.forEach(job -> done.addAll(job.ids()));
      rest.removeIf(job -> done.contains(job.key()));
    }
    return rounds;
  }

  private static List<Job> next(List<Job> waiting, Set<String> done, int most) {
    List<Job> group = new ArrayList<>();
    for (Job job : waiting) {
      if (group.size() < most
          && done.containsAll(job.needs())
          && group.stream().allMatch(other -> other.scope().sharedWith(job.scope()).isEmpty())) {
        group.add(job);
      }
    }
    return group;
  }

  /** After a group, whose jobs have ended unless they go again with more files. */
  BuildProgress after(List<JobState> group, List<JobResult> ended, String tree) {
    Map<String, Job> rest = new LinkedHashMap<>();
    waiting.forEach(job -> rest.put(job.key(), job));
    List<JobResult> all = new ArrayList<>(endings);
    ended.stream().filter(ending -> rest.values().removeIf(ending::isOf)).forEach(all::add);
    group.forEach(
        work -> rest.replace(work.job().key(), work.job().widenedBy(work.answer().neededFiles())));
    boolean passes = green || group.stream().anyMatch(JobState::accepted);
    if (!passes && group.stream().anyMatch(work -> work.evidence().isPresent())) {
      String reason =
          "the checks failed before any task began, and the first tasks did not mend that";
      rest.values()
          .forEach(job -> all.add(JobResult.of(job, TaskResult.Status.NOT_STARTED, reason)));
      rest.clear();
    }
    List<Job> jobs = group.stream().map(JobState::job).toList();
    List<String> ids =
        waiting.stream().filter(jobs::contains).flatMap(job -> job.ids().stream()).toList();
    List<List<String>> worked =
        Stream.concat(groups.stream(), Stream.of(ids)).filter(it -> !it.isEmpty()).toList();
    return new BuildProgress(
            List.copyOf(rest.values()),
            all,
            worked,
            passes,
            testsAfter(group),
            partsAfter(all.subList(endings.size(), all.size()), tree))
        .holdingBack();
  }

  /**
   * The counts are the latest. A test shows the work if it failed without its own task's change.
   */
  private Optional<TestEvidence> testsAfter(List<JobState> group) {
    return Stream.concat(
            tests.stream(),
            group.stream()
                .filter(JobState::accepted)
                .map(work -> work.evidence().orElseThrow().tests()))
        .reduce(
            (before, now) ->
                new TestEvidence(
                    now.counted(),
                    now.passed(),
                    now.added(),
                    Stream.concat(before.showing().stream(), now.showing().stream())
                        .reduce(
                            (first, second) ->
                                Stream.concat(first.stream(), second.stream()).distinct().toList()),
                    now.stillRed(),
                    now.doubts(),
                    now.acceptedBy()));
  }

  private List<ChangeDescription.Part> partsAfter(List<JobResult> ended, String tree) {
    List<TaskResult> done =
        ended.stream()
            .flatMap(it -> it.tasks().stream())
            .filter(task -> task.status() == TaskResult.Status.DONE)
            .toList();
    return done.isEmpty()
        ? parts
        : Stream.concat(
                parts.stream(),
                Stream.of(
                    new ChangeDescription.Part(
                        done.stream().map(TaskResult::title).collect(Collectors.joining("; ")),
                        done.stream()
                            .map(TaskResult::detail)
                            .distinct()
                            .collect(Collectors.joining("\n\n")),
                        tree)))
            .toList();
  }

  Stream<TaskResult> results() {
    return endings.stream().flatMap(ending -> ending.tasks().stream());
  }

  private BuildProgress holdingBack() {
    Set<String> undone = ids(false);
    List<Job> rest = new ArrayList<>();
    List<JobResult> all = new ArrayList<>(endings);
    for (Job job : waiting) {
      List<String> missing = job.needs().stream().filter(undone::contains).toList();
      if (missing.isEmpty()) {
        rest.add(job);
      } else {
        all.add(
            JobResult.of(
                job, TaskResult.Status.NOT_STARTED, "it waits for " + String.join(", ", missing)));
      }
    }
    return rest.size() == waiting.size()
        ? this
        : new BuildProgress(rest, all, groups, green, tests, parts).holdingBack();
  }

  private Set<String> ids(boolean done) {
    return results()
        .filter(task -> (task.status() == TaskResult.Status.DONE) == done)
        .map(TaskResult::id)
        .collect(toSet());
  }
}
