package io.agentworkbench.engine.internal.branches;

import io.agentworkbench.engine.internal.workspace.Git;
import io.agentworkbench.engine.internal.workspace.ScratchWorktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rebases branches in a scratch worktree, so that a conflict leaves nothing behind. */
final class Rebaser implements AutoCloseable {
  private static final String REASON = "rebase (restack)";

  private final Path folder;
  private final Path home;
  private @Nullable ScratchWorktree worktree;

  Rebaser(Path folder, Path home) {
    this.folder = folder;
    this.home = home.normalize();
  }

  /**
   * Moves a branch's own commits onto another, or gives the files in conflict and moves nothing.
   */
  List<String> rebase(Stack.Entry branch, String onto) throws IOException {
    if (worktree == null) {
      worktree = ScratchWorktree.of(folder, home, branch.commit());
    }
    worktree.reset(branch.commit());
    Git git =
        worktree
            .git()
            .setting("rebase.updateRefs", "false")
            .setting("rerere.enabled", "false")
            .variable("GIT_EDITOR", ":");
    try {
      git.text("rebase", "--quiet", "--no-autosquash", "--onto", onto, branch.fork());
    } catch (Git.Refusal stopped) {
      List<String> files =
          git.text("-c", "core.quotePath=false", "diff", "--name-only", "--diff-filter=U")
              .lines()
              .toList();
      if (files.isEmpty()) {
        throw stopped;
      }
      return files;
    }
    String rebased = git.text("rev-parse", "HEAD");
    if (!git.text("rev-list", "--merges", branch.fork() + ".." + branch.commit()).isEmpty()) {
      worktree.reset(onto);
      requireWhole(git, branch, rebased);
    }
    move(branch, rebased);
    return List.of();
  }

  /**
   * A rebase leaves merge commits out, and with them what was edited in one. So its result must be
   * what the branch's whole change gives on HEAD.
   */
  private static void requireWhole(Git git, Stack.Entry branch, String rebased) throws IOException {
    String whole =
        git.text(
            "commit-tree",
            "--no-gpg-sign",
            "-p",
            branch.fork(),
            "-m",
            "whole",
            branch.commit() + "^{tree}");
    if (git.ask("cherry-pick", "--no-commit", whole).isEmpty()
        || !git.text("write-tree").equals(git.text("rev-parse", rebased + "^{tree}"))) {
      throw new IOException(
          "%s and the branches above it stay as they were, since a rebase would drop what was edited in one of its merge commits. Run `git merge %s` on it, and restack again."
              .formatted(branch.name(), branch.on()));
    }
  }

  private void move(Stack.Entry branch, String commit) throws IOException {
    Git git = Git.in(folder).withoutHooks();
    Optional<String> tree = git.treeOn(branch.name());
    String ref = "refs/heads/" + branch.name();
    if (tree.isEmpty()) {
      git.text("update-ref", "--create-reflog", "-m", REASON, ref, commit, branch.commit());
      return;
    }
    if (!git.commit(ref).equals(Optional.of(branch.commit()))) {
      throw new IOException(branch.name() + " has moved meanwhile. Restack again.");
    }
    try {
      // It carries uncommitted work along, staged or not, and refuses where it cannot.
      Git.in(Path.of(tree.get()))
          .withoutHooks()
          .variable("GIT_REFLOG_ACTION", REASON)
          .text("checkout", "--quiet", "--no-overwrite-ignore", "-B", branch.name(), commit);
    } catch (Git.Refusal inTheWay) {
      throw new IOException(
          "%s and the branches above it stay as they were, since uncommitted work in %s is in the way. Commit it, and restack again.\n%s"
              .formatted(branch.name(), tree.get(), inTheWay.getMessage()),
          inTheWay);
    }
  }

  @Override
  public void close() throws IOException {
    if (worktree != null) {
      worktree.close();
      Files.deleteIfExists(home);
    }
  }
}
