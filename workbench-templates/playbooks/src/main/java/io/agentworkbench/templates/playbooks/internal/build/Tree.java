package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.playbooks.internal.Digests;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The steps of a build that read or change the workspace themselves. */
final class Tree {
  private record Jobs(String checkpoint, List<Job> jobs) {}

  private record Return(String checkpoint, Job job, Aside aside) {}

  private record Passed(Job job, Ending ending) {}

  private record Acceptance(
      String checkpoint, String list, Map<String, String> requirements, List<Passed> passed) {}

  private static final Action<String, String> BEGIN =
      Action.of("first-checkpoint", String.class, String.class, Tree::begin);
  private static final Action<Jobs, Diff> DIFF =
      Action.of(
          "diff-of-task",
          Jobs.class,
          Diff.class,
          (of, context) ->
              new Checkpoint(of.checkpoint(), context).diff(of.jobs().getFirst().scope()));
  private static final Action<Jobs, List<Ending>> EARLIER =
      Action.of(
          "accepted-earlier", Shape.of(Jobs.class), Shape.listOf(Ending.class), Tree::earlier);
  private static final Action<Jobs, List<Aside>> SET_ASIDE =
      Action.of("set-aside", Shape.of(Jobs.class), Shape.listOf(Aside.class), Tree::setAside);
  private static final Action<Return, Boolean> BRING_BACK =
      Action.of("bring-back", Return.class, Boolean.class, Tree::bringBack);
  private static final Action<Acceptance, List<Ending>> TICK =
      Action.of("tick", Shape.of(Acceptance.class), Shape.listOf(Ending.class), Tree::tick);

  private final Ref<Backlog> backlog;
  private final Ref<String> checkpoint;

  /** Takes the first checkpoint. */
  Tree(Flow flow, Ref<Backlog> backlog) {
    this.backlog = backlog;
    checkpoint = flow.task("checkpoint", BEGIN, Ref.of("")).repeatable();
  }

  Ref<Diff> diff(Flow flow, Ref<Job> job) {
    return flow.task("diff", DIFF, checkpoint.zip(job.map(List::of), Jobs::new)).check();
  }

  /**
   * The jobs accepted so far. When a resume tries a failed task again, later ones are among them.
   */
  Ref<List<Ending>> earlier(Flow flow, Ref<List<Job>> group) {
    return flow.task("accepted", EARLIER, checkpoint.zip(group, Jobs::new)).repeatable();
  }

  Ref<List<Aside>> setAside(Flow flow, String id, Ref<List<Job>> jobs) {
    return flow.when(
            id,
            jobs.map(all -> !all.isEmpty()),
            any ->
                any.task("move", SET_ASIDE, checkpoint.zip(jobs, Jobs::new))
                    .repeatable()
                    .mayWrite("**"))
        .map(moved -> moved.orElse(List.of()));
  }

  void bringBack(Flow flow, Ref<Job> job, Ref<List<Aside>> asides) {
    Ref<Aside> aside = job.zip(asides, Aside::of);
    flow.when(
        "bring-back",
        aside.map(it -> !it.paths().isEmpty()),
        any ->
            any.task("move", BRING_BACK, checkpoint.zip(job, aside, Return::new))
                .repeatable()
                .mayWrite("**"));
  }

  /** Ticks the boxes of accepted work, which the checkpoint then holds. */
  Ref<List<Ending>> tick(Flow flow, Ref<List<Work>> accepted) {
    Ref<Acceptance> acceptance =
        checkpoint.zip(
            backlog,
            accepted,
            (name, list, all) ->
                new Acceptance(
                    name,
                    list.path(),
                    list.requirements(),
                    all.stream().map(work -> new Passed(work.job(), Ending.done(work))).toList()));
    return flow.task("tick", TICK, acceptance)
        .repeatable()
        .mayWrite(backlog.map(list -> List.of(PathPatterns.literal(list.path()))));
  }

  private static String begin(String unused, ActionContext context) throws IOException {
    String name = "build-" + Digests.of(context.step());
    new Checkpoint(name, context).advance(List.of());
    return name;
  }

  private static List<Ending> earlier(Jobs group, ActionContext context) throws IOException {
    Checkpoint checkpoint = new Checkpoint(group.checkpoint(), context);
    List<Ending> accepted = new ArrayList<>(checkpoint.accepted());
    for (Job job : group.jobs()) {
      // One that was made to run again, and changed something, has to earn its box again.
      if (accepted.stream().anyMatch(ending -> ending.key().equals(job.key()))
          && !checkpoint.diff(job.scope()).files().isEmpty()) {
        accepted.removeIf(ending -> ending.key().equals(job.key()));
      }
    }
    return accepted;
  }

  private static List<Aside> setAside(Jobs failed, ActionContext context) throws IOException {
    Checkpoint checkpoint = new Checkpoint(failed.checkpoint(), context);
    List<Aside> asides = new ArrayList<>();
    for (Job job : failed.jobs()) {
      Aside aside = checkpoint.setAside(job, context.idempotencyKey());
      if (!aside.paths().isEmpty()) {
        context.activity("Task " + job.key() + "." + aside.note());
      }
      asides.add(aside);
    }
    return asides;
  }

  private static boolean bringBack(Return back, ActionContext context) throws IOException {
    // Whatever someone has written there meanwhile gets a copy of its own.
    setAside(new Jobs(back.checkpoint(), List.of(back.job())), context);
    new Checkpoint(back.checkpoint(), context).bringBack(back.aside());
    return true;
  }

  private static List<Ending> tick(Acceptance accepted, ActionContext context) throws IOException {
    Path root = context.workspace().root();
    Drift drift = new Drift(root, accepted.list());
    List<Ending> endings = new ArrayList<>();
    for (Passed passed : accepted.passed()) {
      Ending ending = passed.ending();
      for (Item item : passed.job().items()) {
        try {
          tickWithParents(root.resolve(accepted.list()), item.task());
          drift.finished(item.task(), accepted.requirements().getOrDefault(item.id(), ""));
        } catch (WorkbenchException edited) {
          // Someone has changed the list. Failing here would fail every resume as well.
          ending = ending.withIssue(String.valueOf(edited.getMessage()));
        }
      }
      endings.add(ending);
    }
    new Checkpoint(accepted.checkpoint(), context).advance(endings);
    return endings;
  }

  private static void tickWithParents(Path file, Task done) throws IOException {
    TaskList list = TaskList.mark(file, done, Task.State.DONE);
    List<Task> parents =
        list.find(done.id())
            .filter(task -> task.title().equals(done.title()))
            .map(list::parents)
            .orElse(List.of());
    for (Task parent : parents) {
      if (!Selection.hasOwnWork(list, parent)
          && list.children(parent).stream()
              .allMatch(child -> child.optional() || child.state() == Task.State.DONE)) {
        list = TaskList.mark(file, parent, Task.State.DONE);
      }
    }
  }
}
