package io.agentworkbench.templates.develop.internal;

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
import io.agentworkbench.templates.develop.internal.state.Contract;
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
record Permission(Team team, Documents documents) implements Stage<Contract, Contract> {
  /** Files to copy into a task's folder. */
  private record Copy(String steps, String taskFolder, List<String> paths) {}

  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    return flow.group(
        "permission",
        scope -> {
          Ref<Boolean> first = contract.map(it -> it.scope().start().isEmpty());
          Ref<Contract> allowed =
              scope.update(
                  "uncommitted",
                  lookIf(scope, first, contract),
                  it -> !Grants.toAskFor(it).isEmpty() || !Grants.offered(it).isEmpty(),
                  // The user may have gone on working while the question was open.
                  (ask, seen) -> lookIf(ask, first, authorise(ask, seen)));
          scope.runIf("begin", first, begin -> StartingTree.settle(begin, allowed));
          return documents.publishContract(scope, allowed);
        });
  }

  /**
   * The same after the baseline, which is due again if the checks have changed while nothing was
   * written.
   */
  static Ref<Task> beforeWriting(Flow flow, Team team, Documents documents, Ref<Task> task) {
    return documents
        .onContract(team, Permission::new)
        .define(flow, documents.onContract(team, BaselineChecks::new).define(flow, task));
  }

  private static Ref<Contract> lookIf(Flow flow, Ref<Boolean> first, Ref<Contract> contract) {
    return flow.<Contract>when("first-write", first, look -> StartingTree.look(look, contract))
        .zip(contract, Optional::orElse);
  }

  private static Ref<Contract> authorise(Flow flow, Ref<Contract> contract) {
    Ref<List<String>> wanted = contract.map(Grants::toAskFor);
    Ref<Boolean> approved =
        flow.when(
                "needed",
                wanted.map(paths -> !paths.isEmpty()),
                ask ->
                    ask.approval("uncommitted-files")
                        .mayRefuse()
                        .question(
                            "The task needs to change files that hold your uncommitted work. Approve to allow it; they are copied to workspace-baseline/ first. Reject to have the task go on without them.")
                        .showing("files", wanted))
            .map(reply -> reply.filter(Reply::approved).isPresent());
    Ref<Copy> copy =
        contract.zip(
            wanted,
            approved,
            (it, asked, yes) ->
                new Copy(
                    it.setup().steps(),
                    it.setup().path(""),
                    Lists.union(Grants.offered(it), yes ? asked : List.of())));
    Ref<Outcome<String>> copied =
        flow.attempt(
            "copy",
            each ->
                each.task("snapshot", copy, String.class, Permission::snapshot)
                    .repeatable()
                    .mayWrite(Workspace.DOCUMENTS));
    flow.blockIf(
        "no-snapshot",
        copied,
        outcome -> !outcome.succeeded(),
        outcome ->
            "Your uncommitted files cannot be changed without a snapshot. "
                + outcome.failures().getFirst().message());
    return contract.zip(
        copy,
        wanted,
        (it, saved, asked) ->
            it.withScope(
                it.scope()
                    .withAuthorised(Lists.union(it.scope().authorised(), saved.paths()))
                    .withWithheld(
                        Lists.union(
                            it.scope().withheld(),
                            asked.stream()
                                .filter(path -> !saved.paths().contains(path))
                                .toList()))));
  }

  private static String snapshot(Copy copy, ActionContext context) throws IOException {
    Path root = context.workspace().root();
    String folder = copy.taskFolder() + Page.SNAPSHOTS;
    boolean begun = StartingTree.beginning(copy.steps(), context).marked().isPresent();
    for (String path : copy.paths()) {
      Path original = root.resolve(path);
      if (Files.isDirectory(original, LinkOption.NOFOLLOW_LINKS)) {
        throw new WorkbenchException(
            path + " is a submodule or a folder. Commit it, and start again.");
      }
      // When a resume repeats this step, the file may no longer be the user's version.
      boolean copied =
          begun && Files.exists(root.resolve(folder + path), LinkOption.NOFOLLOW_LINKS);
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
