package io.agentworkbench.templates.playbooks.internal.build;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.playbooks.internal.Digests;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A job's changes, taken out of the workspace and kept.
 *
 * @param base the accepted tree that they were made on
 * @param tree a tree that holds them
 * @param folder for the user: the files as the job left them. One of {@code paths} that is missing
 *     was deleted.
 */
public record RemovedChanges(Job job, String base, String tree, List<String> paths, String folder) {
  private record Jobs(String build, List<Job> jobs) {}

  private record Return(String build, RemovedChanges changes) {}

  /**
   * Puts the jobs' files back as they were last accepted. The copies are on record first, so that a
   * crash halfway through loses none. A job that has changed nothing is not in the result.
   */
  static Ref<List<RemovedChanges>> remove(
      Flow flow, String id, Ref<String> build, Ref<List<Job>> jobs) {
    Ref<Jobs> order = build.zip(jobs, Jobs::new);
    return flow.<List<RemovedChanges>>when(
            id,
            jobs.map(all -> !all.isEmpty()),
            any -> {
              Ref<List<RemovedChanges>> kept =
                  any.task("keep", order, Shape.listOf(RemovedChanges.class), RemovedChanges::keep)
                      .repeatable();
              any.task("move", order, RemovedChanges::undo).repeatable().mayWrite("**");
              return kept;
            })
        .map(kept -> kept.orElse(List.of()));
  }

  static void bringBack(Flow flow, Ref<String> build, Ref<Optional<RemovedChanges>> removed) {
    flow.runIf(
        "bring-back",
        removed.map(Optional::isPresent),
        any ->
            any.task(
                    "move",
                    build.zip(removed.map(Optional::orElseThrow), Return::new),
                    RemovedChanges::redo)
                .repeatable()
                .mayWrite("**"));
  }

  static Optional<RemovedChanges> of(Job job, List<RemovedChanges> all) {
    return all.stream().filter(it -> it.job.key().equals(job.key())).findFirst();
  }

  String note() {
    return " Its changes to %s were moved to %s".formatted(String.join(", ", paths), folder);
  }

  private static List<RemovedChanges> keep(Jobs order, ActionContext context) throws IOException {
    Workspace workspace = context.workspace();
    String base = Checkpoint.latest(order.build(), context).tree();
    Diff all = new Diff(workspace.digest(), workspace.changesSince(base));
    List<RemovedChanges> kept = new ArrayList<>();
    for (Job job : order.jobs()) {
      List<String> paths = job.scope().within(all).paths();
      if (!paths.isEmpty()) {
        Path folder =
            context
                .runFolder()
                .resolve(ActionContext.SET_ASIDE)
                .resolve(Digests.of(job.key() + " " + all.tree()));
        workspace.copyFiles(all.tree(), paths, Files.createDirectories(folder));
        kept.add(new RemovedChanges(job, base, all.tree(), paths, folder.toString()));
      }
    }
    return kept;
  }

  /** Whatever someone has written there meanwhile gets a copy of its own. */
  private static void undo(Jobs order, ActionContext context) throws IOException {
    for (RemovedChanges changes : keep(order, context)) {
      context.activity("Task " + changes.job.key() + "." + changes.note());
      changes.replaceFrom(changes.base, context.workspace());
    }
  }

  /** When a resume comes here again after later groups, the old changes would undo their work. */
  private static void redo(Return order, ActionContext context) throws IOException {
    RemovedChanges changes = order.changes();
    if (Checkpoint.latest(order.build(), context).tree().equals(changes.base)) {
      undo(new Jobs(order.build(), List.of(changes.job)), context);
      changes.replaceFrom(changes.tree, context.workspace());
      // It is no longer the only copy, and would keep the run from being pruned.
      if (Files.exists(Path.of(changes.folder))) {
        MoreFiles.deleteRecursively(Path.of(changes.folder), RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }

  /**
   * Everything goes first, with the folders that it leaves empty, since a link or a file may stand
   * where a folder was. A folder among the paths is a submodule, whose commit is left alone.
   */
  private void replaceFrom(String source, Workspace workspace) throws IOException {
    Path root = workspace.root();
    for (String path : paths) {
      Path file = root.resolve(path);
      List<Path> parents =
          Stream.iterate(Path.of(path).getParent(), Objects::nonNull, Path::getParent)
              .map(root::resolve)
              .toList();
      if (parents.stream().noneMatch(Files::isSymbolicLink)
          && (Files.isSymbolicLink(file) || Files.isRegularFile(file))) {
        Files.delete(file);
        for (Path parent : parents) {
          if (!parent.toFile().delete()) {
            break;
          }
        }
      }
    }
    workspace.copyFiles(source, paths, root);
  }
}
