package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.playbooks.BuildResult;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Has the documentation brought up to date that the accepted tasks have outdated. That is one more
 * job, reviewed and checked like the others, with only those files to write and no box to tick.
 */
record StaleDocs(JobPolicy policy) {
  private static final Task TASK =
      TaskList.parse("", "- [ ] Update the documentation\n").tasks().getFirst();

  private record Order(List<String> notes, List<String> offLimits) {}

  /** What came of it. */
  record Outcome(List<String> updated, List<String> openIssues) {
    static final Outcome NOTHING = new Outcome(List.of(), List.of());

    BuildResult addedTo(BuildResult result) {
      return BuildResult.builder()
          .from(result)
          .addAllDocUpdates(updated)
          .addAllOpenIssues(openIssues)
          .build();
    }
  }

  /** The path at the start of a note such as "README.md: the flag has another name". */
  static String path(String note) {
    return note.strip().replaceFirst("^`?(\\./)?", "").replaceFirst("(?s)\\h*[`:：#].*", "");
  }

  Ref<Outcome> update(Flow flow, Ref<BuildProgress> progress) {
    Ref<Order> order =
        progress.zip(
            policy.backlog(),
            (it, list) ->
                new Order(
                    it.endings().stream()
                        .flatMap(ending -> ending.staleDocs().stream())
                        .distinct()
                        .toList(),
                    list.offLimits()));
    return flow.<Outcome>when(
            "docs", order.map(it -> !it.notes().isEmpty()), stale -> sortOut(stale, order))
        .map(outcome -> outcome.orElse(Outcome.NOTHING));
  }

  private Ref<Outcome> sortOut(Flow flow, Ref<Order> order) {
    Ref<List<String>> notes =
        flow.task("find", order, Shape.listOf(String.class), StaleDocs::editable).repeatable();
    Ref<Optional<Outcome>> done =
        flow.when(
            "editable",
            notes.map(all -> !all.isEmpty()),
            any -> run(any, notes.zip(order, StaleDocs::job)));
    return done.zip(
        notes,
        order,
        (outcome, taken, all) ->
            new Outcome(
                outcome.orElse(Outcome.NOTHING).updated(),
                Stream.concat(
                        outcome.orElse(Outcome.NOTHING).openIssues().stream(),
                        all.notes().stream()
                            .filter(note -> !taken.contains(note))
                            .map(
                                note ->
                                    "Out of date, and no document that a build may edit: " + note))
                    .toList()));
  }

  private Ref<Outcome> run(Flow flow, Ref<Job> job) {
    Ref<JobState> state =
        flow.update("checked", policy.write(flow, job), JobState::sound, policy::check);
    Ref<List<RemovedChanges>> removed =
        RemovedChanges.remove(
            flow,
            "failed",
            policy.build(),
            state.map(it -> it.accepted() ? List.of() : List.of(it.job())));
    return state.zip(removed, StaleDocs::outcome);
  }

  private static Outcome outcome(JobState state, List<RemovedChanges> removed) {
    if (state.accepted()) {
      return new Outcome(
          state.diff().paths().stream().map(path -> path + ": brought up to date").toList(),
          JobResult.done(state).openIssues());
    }
    return new Outcome(
        List.of(),
        List.of(
            "%s is still out of date: %s.%s"
                .formatted(
                    String.join(", ", state.job().scope().paths()),
                    state.problem().orElse("it was not checked").replaceFirst("\\.?\\s*$", ""),
                    removed.stream().map(RemovedChanges::note).collect(Collectors.joining()))));
  }

  /** An agent's note opens a file to another agent, so it opens nothing but existing prose. */
  private static List<String> editable(Order order, ActionContext context) {
    PathPatterns closed = PathPatterns.of(order.offLimits());
    return order.notes().stream()
        .filter(
            note -> {
              String path = path(note);
              return path.matches("(?is)[^.].*\\.(md|mdx|markdown|rst|adoc)|README(\\.txt)?")
                  && !closed.contains(path)
                  && ConfinedPaths.existing(context.workspace().root(), path).isPresent();
            })
        .toList();
  }

  private static Job job(List<String> notes, Order order) {
    List<String> files = notes.stream().map(StaleDocs::path).distinct().toList();
    String text =
        notes.stream()
            .collect(
                Collectors.joining(
                    "\n- ",
                    "Task docs: The tasks of the list have outdated these documents. Make them say what the code now does, and change nothing else in them.\n- ",
                    ""));
    return new Job(
        List.of(new OpenTask(TASK, text, files, List.of(), true)),
        Scope.of(files, order.offLimits()),
        List.of(),
        true);
  }
}
