package io.agentworkbench.engine.internal.workspace;

import java.io.IOException;
import java.nio.file.Path;

/** A detached worktree of a user's repository, in which to make commits away from their files. */
public final class ScratchWorktree implements AutoCloseable {
  private final Path folder;
  private final Path entry;

  private ScratchWorktree(Path folder, Path entry) {
    this.folder = folder;
    this.entry = entry;
  }

  /** Checks a commit out below {@code home}, in place of whatever a crash has left there. */
  public static ScratchWorktree of(Path project, Path home, String commit) throws IOException {
    Repository repository =
        Repository.around(Disk.real(project))
            .orElseThrow(() -> new IOException(project + " is not in a git repository."));
    // Git names its entry after the folder.
    String name = "workbench-" + Disk.hash(Names.encode(Names.of(home))).substring(0, 16);
    ScratchWorktree made =
        new ScratchWorktree(
            home.resolve(name), repository.commonFolder().resolve("worktrees").resolve(name));
    made.close();
    Git git = repository.git().withoutHooks().setting("worktree.useRelativePaths", "false");
    try {
      Disk.locked(
          Checkout.REGISTRY,
          () ->
              git.text(
                  "worktree", "add", "--detach", "--no-checkout", made.folder.toString(), commit));
      made.reset(commit);
    } catch (IOException e) {
      made.close();
      throw e;
    }
    return made;
  }

  public Path folder() {
    return folder;
  }

  /** Git in it, without hooks. */
  public Git git() {
    return Git.in(folder).withoutHooks();
  }

  /** Makes HEAD, the index and the tracked files those of a commit. */
  public void reset(String commit) throws IOException {
    git().text("reset", "--quiet", "--hard", "--no-recurse-submodules", commit);
  }

  @Override
  public void close() throws IOException {
    // A run that is cancelled must not leave its entry in the user's repository.
    boolean interrupted = Thread.interrupted();
    try {
      Disk.locked(
          Checkout.REGISTRY,
          () -> {
            Disk.delete(entry);
            return entry.resolveSibling(".").normalize().toFile().delete();
          });
      Disk.delete(folder);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
