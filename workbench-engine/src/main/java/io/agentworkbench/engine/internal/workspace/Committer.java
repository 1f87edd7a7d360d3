package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes commits as the user would, with their identity, hooks and key, but in a scratch worktree.
 */
final class Committer implements AutoCloseable {
  /** What came of a try. */
  sealed interface Result {}

  /** The commit holds exactly what was asked for. It is the parent if git sees no change. */
  record Made(String commit) implements Result {}

  /** The hooks wanted another tree. */
  record Rewritten(String tree) implements Result {}

  record Rejected(String reason) implements Result {}

  private final CommitTrees trees;
  private final ObjectStore store;
  private final ScratchWorktree worktree;
  private final Git asUser;

  Committer(CommitTrees trees, String commit) throws IOException {
    this.trees = trees;
    store = trees.run().store();
    Repository users = trees.users();
    // The hooks are those of the user's tree, and never a version that the change brings.
    Optional<Path> hooks = users.otherHooks();
    worktree = ScratchWorktree.of(users.top(), trees.run().delivery(), commit);
    Git git =
        Git.asUser(worktree.folder())
            .setting("gc.auto", "0")
            .setting("maintenance.auto", "false")
            .setting("core.fsmonitor", "")
            .variable("GIT_EDITOR", ":");
    // A hook may run the change's code.
    for (String token : ForgeTokens.NAMES) {
      git = git.variable(token, "");
    }
    asUser = hooks.isPresent() ? git.setting("core.hooksPath", hooks.get().toString()) : git;
    try {
      if (Disk.list(hooks.orElse(users.commonFolder().resolve("hooks"))).stream()
          .anyMatch(hook -> hook.toString().matches("(?s).*/[a-z-]*commit(-msg)?"))) {
        supply(users);
      }
    } catch (IOException e) {
      worktree.close();
      throw e;
    }
  }

  /** Hooks run the project's tools, which git ignores. */
  private void supply(Repository users) throws IOException {
    Survey survey =
        new Survey(
            users.top(), Optional.of(users), new Outputs(trees.origin().inside(), List.of()));
    try (Copier copier = new Copier()) {
      new Supplies(users.top(), worktree.folder(), copier).copy(survey.ignored());
      copier.await();
    }
  }

  /** Commits the step between two trees of the store, of which the first stands for the parent. */
  Result commit(String parent, String from, String to, String message) throws IOException {
    worktree.reset(parent);
    Git git = worktree.git();
    String wanted = stage(parent, from, to);
    if (wanted.equals(git.text("rev-parse", parent + "^{tree}"))) {
      return new Made(parent);
    }
    Optional<String> refusal = Optional.empty();
    try {
      asUser.run(
          out -> out.write(message.getBytes(UTF_8)),
          Files::size,
          "commit",
          "--quiet",
          "--cleanup=whitespace",
          "--file=-");
    } catch (Git.Refusal e) {
      refusal = Optional.of(String.valueOf(e.getMessage()));
    }
    String head = git.text("rev-parse", "HEAD");
    if (refusal.isEmpty()
        && git.text("show", "--no-patch", "--no-show-signature", "--format=%T %P", head)
            .equals(wanted + " " + parent)) {
      return new Made(head);
    }
    String rewritten =
        trees.with(
            to,
            git.fields("diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", wanted),
            worktree.folder());
    return rewritten.equals(to)
        ? new Rejected(
            refusal.orElse("your hooks made another commit than the one that was checked."))
        : new Rewritten(rewritten);
  }

  private String stage(String parent, String from, String to) throws IOException {
    List<ObjectStore.Difference> differences = store.differences(from, to);
    trees.refuseSubmodules(parent, Lists.transform(differences, ObjectStore.Difference::path));
    List<String> written = new ArrayList<>();
    List<String> removed = new ArrayList<>();
    differences.forEach(
        it -> (it.kind() == FileChange.Kind.DELETED ? removed : written).add(it.path()));
    for (String path : removed) {
      if (Swap.obstacle(worktree.folder(), path).isEmpty()) {
        Disk.delete(Names.resolve(worktree.folder(), path));
      }
    }
    store.extract(to, written, worktree.folder());
    Git git = worktree.git();
    git.onPaths(removed, "update-index", "--force-remove", "-z", "--stdin");
    git.onPaths(written, "update-index", "--add", "--replace", "-z", "--stdin");
    return git.text("write-tree");
  }

  @Override
  public void close() throws IOException {
    worktree.close();
  }
}
