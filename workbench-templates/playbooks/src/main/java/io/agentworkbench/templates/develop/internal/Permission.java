package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/**
 * Comes before every writer: notes what the tree holds, and opens a file with the user's
 * uncommitted work to the task only on the user's word and after a snapshot.
 */
final class Permission {
  private static final Action<Copy, String> SNAPSHOT =
      Action.of("snapshot", Copy.class, String.class, Permission::snapshot);

  /** Files to copy into a task's folder. */
  record Copy(String taskId, String taskFolder, List<String> paths) {}

  private Permission() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return flow.group(
        "permission",
        scope -> {
          Ref<Boolean> first = task.map(known -> known.start().isEmpty());
          Ref<Task> seen = beforeFirstWrite(scope, "stock", first, task, Stock::take);
          Ref<Task> allowed =
              Kit.onlyIf(
                  scope,
                  "uncommitted",
                  seen,
                  known -> !Grants.toAskFor(known).isEmpty() || !Grants.offered(known).isEmpty(),
                  // The user may have gone on working while the question was open.
                  each ->
                      beforeFirstWrite(each, "stock", first, authorise(each, seen), Stock::take));
          return kit.publish(scope, beforeFirstWrite(scope, "begin", first, allowed, Stock::keep));
        });
  }

  private static Ref<Task> beforeFirstWrite(
      Flow flow, String id, Ref<Boolean> first, Ref<Task> task, Stage<Task, Task> stage) {
    return flow.<Task>when(id, first, each -> stage.define(each, task)).zip(task, Optional::orElse);
  }

  private static Ref<Task> authorise(Flow flow, Ref<Task> task) {
    Ref<List<String>> wanted = task.map(Grants::toAskFor);
    Ref<Boolean> approved =
        flow.when(
                "needed",
                wanted.map(paths -> !paths.isEmpty()),
                ask ->
                    ask.approval("uncommitted-files")
                        .mayRefuse()
                        .question(
                            "The task needs to change files that hold your uncommitted work. Approve to allow it; they are"
                                + " copied to workspace-baseline/ first. Reject to have the task go on without them.")
                        .showing("files", wanted))
            .map(reply -> reply.filter(Reply::approved).isPresent());
    Ref<Copy> copy =
        task.zip(
            wanted,
            approved,
            (known, asked, yes) ->
                new Copy(
                    known.setup().taskId(),
                    known.setup().path(""),
                    Lists.union(Grants.offered(known), yes ? asked : List.of())));
    Ref<Outcome<String>> copied =
        flow.attempt(
            "copy",
            each ->
                each.task("snapshot", SNAPSHOT, copy).repeatable().mayWrite(Workspace.DOCUMENTS));
    flow.when(
        "unsafe",
        copied.map(outcome -> !outcome.succeeded()),
        stop ->
            stop.blocked(
                "no-snapshot",
                copied.map(
                    outcome ->
                        "Your uncommitted files cannot be changed without a snapshot. "
                            + outcome.failures().getFirst().message())));
    return task.zip(
        copy,
        wanted,
        (known, saved, asked) ->
            known
                .withAuthorised(Lists.union(known.authorised(), saved.paths()))
                .withWithheld(
                    Lists.union(
                        known.withheld(),
                        asked.stream().filter(path -> !saved.paths().contains(path)).toList())));
  }

  private static String snapshot(Copy copy, ActionContext context) throws IOException {
    Path root = context.workspace().root();
    String folder = copy.taskFolder() + Page.SNAPSHOTS;
    for (String path : copy.paths()) {
      Path original = root.resolve(path);
      if (Files.isDirectory(original, LinkOption.NOFOLLOW_LINKS)) {
        throw new WorkbenchException(
            path + " is a submodule or a folder. Commit it, and start again.");
      }
      // When a resume repeats this step, the file may no longer be the user's version.
      boolean copied =
          Stock.writingHasBegun(copy.taskId(), context)
              && Files.exists(root.resolve(folder + path), LinkOption.NOFOLLOW_LINKS);
      // A path that the user has deleted has nothing to lose.
      if (!copied && Files.exists(original, LinkOption.NOFOLLOW_LINKS)) {
        Files.writeString(
            ConfinedPaths.fresh(root, copy.taskFolder() + ".gitignore"),
            "/" + Page.SNAPSHOTS + "\n");
        Files.copy(
            original,
            ConfinedPaths.fresh(root, folder + path),
            StandardCopyOption.COPY_ATTRIBUTES,
            LinkOption.NOFOLLOW_LINKS);
      }
    }
    return folder;
  }
}
