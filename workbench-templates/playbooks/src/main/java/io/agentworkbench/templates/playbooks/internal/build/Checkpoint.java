package io.agentworkbench.templates.playbooks.internal.build;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.TestEvidence;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import io.agentworkbench.templates.tasks.internal.TaskSelection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The tree as it was when work was last accepted, and the jobs that it holds. Steps look it up in
 * the journal as they run, so that a task which is tried again after later groups is measured from
 * their result.
 *
 * @param build what the paths of this build's steps start with, since a run may hold several
 */
public record Checkpoint(String build, String tree, List<JobResult> accepted) {
  private static final Action<Acceptance, Checkpoint> TICK =
      Action.of("tick-boxes", Acceptance.class, Checkpoint.class, Checkpoint::advance);

  private static final Action<Acceptance, Checkpoint> TICK_DOUBTED =
      Action.of("tick-doubted", Acceptance.class, Checkpoint.class, Checkpoint::tickBoxes);

  private record Passed(Job job, JobResult result) {}

  private record Acceptance(
      String build, String list, Map<String, String> requirements, List<Passed> passed) {}

  /** Where the build stands before its first group: at its start, unless a resume has gone back. */
  static Ref<Checkpoint> first(Flow flow) {
    return flow.task(
            "checkpoint",
            Ref.of(""),
            Checkpoint.class,
            (unused, context) -> latest(Beginning.scope(context.step()), context))
        .repeatable();
  }

  /** It follows each answer of an implementer, so it also takes back that agent's ticks. */
  static Ref<String> latestTree(Flow flow, Ref<String> build) {
    return flow.task(
            "accepted-tree",
            build,
            String.class,
            (it, context) -> {
              new UnwatchedList(it, context).untick();
              return latest(it, context).tree();
            })
        .repeatable();
  }

  /** Ticks the boxes of accepted jobs that leave no doubt, which gives the next checkpoint. */
  static Ref<Checkpoint> tick(
      Flow flow, Ref<String> build, Ref<Backlog> backlog, Ref<List<JobState>> accepted) {
    Ref<List<Passed>> passed =
        accepted.map(
            all -> all.stream().map(it -> new Passed(it.job(), JobResult.done(it))).toList());
    return tick(flow, TICK, build, backlog, passed);
  }

  /** Ticks the boxes that were left open, once their doubts are settled. */
  static void tickDoubted(
      Flow flow,
      Ref<String> build,
      Ref<Backlog> backlog,
      Ref<List<Job>> jobs,
      Ref<List<JobResult>> doubted) {
    tick(
        flow,
        TICK_DOUBTED,
        build,
        backlog,
        jobs.zip(
            doubted,
            (all, results) ->
                results.stream()
                    .flatMap(
                        result ->
                            all.stream()
                                .filter(result::isOf)
                                .map(job -> new Passed(job, result.withDoubts(List.of()))))
                    .toList()));
  }

  private static Ref<Checkpoint> tick(
      Flow flow,
      Action<Acceptance, Checkpoint> action,
      Ref<String> build,
      Ref<Backlog> backlog,
      Ref<List<Passed>> passed) {
    return flow.task(
            "tick",
            action,
            build.zip(
                backlog,
                passed,
                (name, list, all) -> new Acceptance(name, list.path(), list.requirements(), all)))
        .repeatable()
        .mayWrite(backlog.map(list -> List.of(PathPatterns.literal(list.path()))));
  }

  static Checkpoint latest(String build, ActionContext context) {
    String start = new Beginning(context, step -> Beginning.scope(step).equals(build)).mark();
    Checkpoint latest = new Checkpoint(build, start, List.of());
    String lastGreen = start;
    for (RunResult.TaskValue task : context.run().taskValues()) {
      if (!task.step().startsWith(build)) {
        continue;
      }
      JsonNode value = task.value();
      switch (task.action()) {
        case "tick-boxes", "tick-doubted" -> latest = Shape.of(Checkpoint.class).fromJson(value);
        // From here on, the list itself says what is done, except for the boxes that wait for a
        // person.
        case "read-tasks" ->
            latest =
                new Checkpoint(
                    build,
                    latest.tree,
                    latest.accepted.stream().filter(JobResult::doubted).toList());
        // The journals of 0.1.0 hold the accepted tree only as the last one that passed the checks.
        case "run-checks" -> {
          if (value.findValues("exitCode").stream().allMatch(code -> code.asInt() == 0)) {
            lastGreen = value.path("tree").asText();
          }
        }
        case "tick" ->
            latest = latest.with(lastGreen, Shape.listOf(JobResult.class).fromJson(value));
        default -> {}
      }
    }
    return latest;
  }

  private Checkpoint with(String newTree, List<JobResult> more) {
    Map<String, JobResult> all = new LinkedHashMap<>();
    Stream.concat(accepted.stream(), more.stream())
        .forEach(result -> all.put(result.key(), result));
    return new Checkpoint(build, newTree, List.copyOf(all.values()));
  }

  /** A job that a resume runs again is measured from its own result, so it keeps its doubts. */
  private static Checkpoint advance(Acceptance accepted, ActionContext context) throws IOException {
    new UnwatchedList(accepted.build(), context).untick();
    List<JobResult> before = latest(accepted.build(), context).accepted;
    List<Passed> all = new ArrayList<>();
    for (Passed passed : accepted.passed()) {
      List<TestEvidence.Doubt> doubts =
          Stream.concat(
                  before.stream()
                      .filter(
                          it ->
                              it.tasks().stream()
                                  .map(TaskResult::id)
                                  .anyMatch(passed.job().ids()::contains)),
                  Stream.of(passed.result()))
              .flatMap(it -> it.doubts().stream())
              .distinct()
              .toList();
      all.add(new Passed(passed.job(), passed.result().withDoubts(doubts)));
    }
    return tickBoxes(
        new Acceptance(accepted.build(), accepted.list(), accepted.requirements(), all), context);
  }

  private static Checkpoint tickBoxes(Acceptance accepted, ActionContext context)
      throws IOException {
    Path root = context.workspace().root();
    MetRequirements met = new MetRequirements(root, accepted.list());
    List<JobResult> results = new ArrayList<>();
    for (Passed passed : accepted.passed()) {
      JobResult result = passed.result();
      for (OpenTask item : result.doubted() ? List.<OpenTask>of() : passed.job().items()) {
        try {
          tickWithParents(root.resolve(accepted.list()), item.task());
          met.finished(item.task(), accepted.requirements().getOrDefault(item.id(), ""));
        } catch (WorkbenchException edited) {
          // Someone has changed the list. Failing here would fail every resume as well.
          result = result.withIssue(String.valueOf(edited.getMessage()));
        }
      }
      results.add(result);
    }
    new UnwatchedList(accepted.build(), context).accept(accepted.list());
    return latest(accepted.build(), context).with(context.workspace().digest(), results);
  }

  private static void tickWithParents(Path file, Task done) throws IOException {
    TaskList list = TaskList.mark(file, done, Task.State.DONE);
    List<Task> parents =
        list.find(done.id())
            .filter(task -> task.title().equals(done.title()))
            .map(list::parents)
            .orElse(List.of());
    for (Task parent : parents) {
      if (!TaskSelection.hasOwnWork(list, parent)
          && list.children(parent).stream()
              .allMatch(child -> child.optional() || child.state() == Task.State.DONE)) {
        list = TaskList.mark(file, parent, Task.State.DONE);
      }
    }
  }
}
