package io.agentworkbench.engine.internal.workspace;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.workspace.Baseline;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Workspace;
import io.agentworkbench.workspace.Worktree;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The folder that a run works in, or one of the run's worktrees.
 *
 * <p>Thread-safe. Trouble is a {@link WorkbenchException}; so is an interrupt, whose flag stays
 * set.
 *
 * <p>Each run stores one compressed copy of the files that are not ignored, and then only what
 * changes. A snapshot before and after each watched call reads only the files whose change time has
 * moved.
 */
public final class GitWorkspace implements Workspace {
  /**
   * The workspace at one moment.
   *
   * @param state covers all that counts as a write, for {@link #written} in any process
   * @param tree the {@link #digest}
   */
  public record Snapshot(String state, String tree) {}

  /**
   * What has happened between two snapshots.
   *
   * @param gone the user's uncommitted work, stashes and ignored files that are no longer there
   * @param overwritten the user's untracked and ignored files that now hold something else
   */
  public record Writes(List<String> paths, List<String> gone, List<String> overwritten) {
    public static final Writes NONE = new Writes(List.of(), List.of(), List.of());
  }

  private final Path root;
  private final Origin origin;
  private final RunFolder run;
  private final ObjectStore store;
  private final Tracker tracker;
  private final Worktrees worktrees;
  private final LaterCopies later;
  private final Recovery recovery;
  private final States states;
  private final AtomicBoolean justCopied = new AtomicBoolean();
  private final ReentrantLock lock = new ReentrantLock();

  GitWorkspace(Path root, Origin origin, Tracker tracker, RunFolder run) {
    this.root = root;
    this.origin = origin;
    this.tracker = tracker;
    this.run = run;
    store = run.store();
    worktrees = new Worktrees(origin, run, lock);
    later = new LaterCopies(origin, run);
    recovery = new Recovery(origin, run);
    states = new States(origin, run, lock);
  }

  /**
   * The first time for a run folder, copies the uncommitted work there and fixes the ignore rules
   * and output paths. Later it reopens without looking at the tree.
   */
  public static GitWorkspace open(Path root, Path runFolder, List<String> outputPaths) {
    return Disk.attempt(
        "open the workspace " + root,
        () -> {
          Path shown = root.toAbsolutePath().normalize();
          Path folder = Disk.real(root);
          RunFolder run = RunFolder.of(runFolder);
          if (Files.exists(run.origin())) {
            Origin origin = Disk.readJson(run.origin(), Origin.class);
            if (!origin.folder().equals(folder)) {
              throw new IOException("this run works in " + origin.folder() + ", and cannot move.");
            }
            return new GitWorkspace(shown, origin, origin.tracker(run.store()), run);
          }
          checkUsable(folder, run);
          Origin.Fresh fresh = Origin.ofWorkspace(folder, outputPaths, run);
          Disk.writeJson(run.origin(), fresh.origin());
          GitWorkspace workspace = new GitWorkspace(shown, fresh.origin(), fresh.tracker(), run);
          workspace.justCopied.set(true);
          return workspace;
        });
  }

  /** The workspace or private checkout of a stored run, unless it never got as far. */
  public static Optional<GitWorkspace> reopen(Path runFolder) {
    return Disk.attempt(
        "open the workspace of " + runFolder,
        () -> {
          RunFolder run = RunFolder.of(runFolder);
          if (!Files.exists(run.origin())) {
            return Optional.empty();
          }
          Origin origin = Disk.readJson(run.origin(), Origin.class);
          return Optional.of(
              new GitWorkspace(origin.root(), origin, origin.tracker(run.store()), run));
        });
  }

  static void checkUsable(Path folder, RunFolder run) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException("there is no such folder.");
    }
    if (run.path().startsWith(folder)) {
      throw new IOException(
          "the run store ("
              + run.path()
              + ") lies inside it, where agents could change or remove the journal and the copy"
              + " of your uncommitted work. Choose a state folder outside the workspace.");
    }
    if (!FileSystems.getDefault().supportedFileAttributeViews().contains("unix")) {
      throw new IOException("workspaces need Linux or macOS. On Windows, use WSL.");
    }
  }

  @Override
  public Path root() {
    return root;
  }

  /** The real path of the top of its repository or, without one, of itself. */
  public Path top() {
    return origin.top();
  }

  /** The top of the user's own tree, if this is that or a private checkout of it. */
  public Path usersTop() {
    return origin.usersTop();
  }

  /** Whether {@link #markSetUp} has been called since the folder was made. */
  public boolean isSetUp() {
    return Files.exists(run.setUp(origin.folder()));
  }

  public void markSetUp() throws IOException {
    Disk.write(run.setUp(origin.folder()), new byte[0]);
  }

  @Override
  public Baseline baseline() {
    return origin.baseline();
  }

  @Override
  public String digest() {
    return exclusively("read the workspace " + root, () -> tracker.scan().tree());
  }

  public Snapshot snapshot() {
    return exclusively(
        "read the workspace " + root,
        () -> {
          Tracker.Scan scan = tracker.scan();
          return new Snapshot(
              states.save(scan, isUsers() ? recovery.missing(scan.tree()) : Map.of()), scan.tree());
        });
  }

  /** The ignored files and folders, as they are now. */
  List<String> ignored() throws IOException {
    return Disk.locked(
        lock,
        () -> {
          tracker.scan();
          return tracker.ignored();
        });
  }

  private boolean isUsers() {
    return origin.project().isEmpty() && !origin.folder().startsWith(run.worktrees());
  }

  /**
   * Compares two {@linkplain Snapshot#state states}. The ignored files that were made in between
   * are the run's own from then on.
   *
   * @param byCommand whether a program of the run was at work, so that those it rewrote are too
   */
  public Writes written(String stateBefore, String stateAfter, boolean byCommand) {
    return Disk.attempt(
        "compare two states of the workspace " + root,
        () -> states.compare(stateBefore, stateAfter, byCommand));
  }

  @Override
  public List<String> unsettled(List<String> paths) throws IOException {
    List<String> open = new ArrayList<>();
    for (String path : paths) {
      if (Conflicts.isOpen(origin.folder(), Names.join(origin.inside(), path))) {
        open.add(path);
      }
    }
    return open;
  }

  @Override
  public List<FileChange> changesSince(String digest) {
    return Disk.attempt(
        "list the changes in " + root,
        () -> {
          if (!store.holds(digest)) {
            throw new IOException("'" + digest + "' is not a digest that this run has taken.");
          }
          return changesBetween(digest, digest());
        });
  }

  List<FileChange> changesBetween(String earlier, String later) throws IOException {
    return shown(store.changes(updated(earlier), later));
  }

  Origin origin() {
    return origin;
  }

  RunFolder run() {
    return run;
  }

  /** Whether this is the run's own workspace, and the digest that of its start. */
  public boolean isFirst(String digest) {
    return !origin.folder().startsWith(run.worktrees())
        && digest.equals(origin.baseline().digest());
  }

  List<FileChange> shown(List<FileChange> changes) {
    return changes.stream()
        .map(
            c ->
                new FileChange(
                    shown(c.path()), c.kind(), c.binary(), c.additions(), c.deletions(), c.patch()))
        .sorted(Comparator.comparing(FileChange::path))
        .toList();
  }

  /**
   * An earlier tree with what a private checkout has taken from the user since, which is no change.
   */
  String updated(String tree) throws IOException {
    String updated = tree;
    if (origin.project().isPresent()) {
      for (CheckoutNote.Update update : CheckoutNote.read(run).updates) {
        updated = store.advance(updated, update.from(), update.to());
      }
    }
    return updated;
  }

  /**
   * Writes the files that differ between two {@linkplain #digest digests}, as the later has them,
   * below an empty folder.
   *
   * @return each path with its copy, which does not exist if the file was deleted
   */
  public Map<String, Path> copyDifferences(String before, String after, Path folder)
      throws IOException {
    return new StoredFiles(origin, run).copyDifferences(before, after, folder);
  }

  /** Notes the tree as the run leaves it, so that what changes from now on is the user's. */
  public void rest() {
    exclusively(
        "read the workspace " + root,
        () -> {
          later.rest(tracker.scan().tree());
          return root;
        });
  }

  /** Adds to the backup what it lacks of the user's work. */
  public void copyLaterChanges() {
    // Without its folder, a run must still be able to record a cancellation.
    if (Files.isDirectory(root)) {
      exclusively(
          "copy the changes in " + root,
          () -> {
            String tree =
                justCopied.getAndSet(false) ? origin.baseline().digest() : tracker.scan().tree();
            recovery.goOn(tree, tracker.ignored());
            return root;
          });
    }
  }

  @Override
  public List<String> copyFiles(String digest, List<String> paths, Path folder) throws IOException {
    if (!store.holds(digest)) {
      throw new IOException("'" + digest + "' is not a digest that this run has taken.");
    }
    return new StoredFiles(origin, run).copy(updated(digest), paths, folder);
  }

  /**
   * Brings back uncommitted files as they were when the run began, or as the user left them during
   * a later rest. Whatever is there now is first copied below {@code replaced} in the backup.
   *
   * @param paths files or folders; none means everything
   * @return the sorted paths that were different
   */
  public List<String> restore(List<String> paths) {
    return exclusively("restore files in " + origin.usersTop(), () -> recovery.restore(paths));
  }

  /** The user's files that are gone from the tree, and that only this run still has. */
  public List<String> onlyCopies() {
    return exclusively("look for files that are gone from " + root, recovery::onlyCopies);
  }

  /**
   * Creates the worktree of this name from the current HEAD, or reopens it. One that has been
   * removed comes back as it was last seen.
   */
  public GitWorkspace openWorktree(String name) {
    return Disk.attempt("open the worktree '" + name + "'", () -> worktrees.open(name));
  }

  /**
   * Lists a worktree's changes against its base, committed or not, and removes it if it has none.
   */
  public Worktree closeWorktree(String name) {
    return Disk.attempt("close the worktree '" + name + "'", () -> worktrees.close(name));
  }

  /**
   * Merges all of a worktree's changes into the working tree and removes it, or changes nothing.
   */
  public Integration integrate(Worktree worktree) {
    return Disk.attempt(
        "integrate the worktree '" + worktree.name() + "'", () -> worktrees.integrate(worktree));
  }

  /** The run's worktrees that hold changes which have not been integrated. */
  public static List<Path> changedWorktrees(Path runFolder) {
    return Disk.attempt(
        "look at the worktrees in " + runFolder,
        () -> {
          List<Path> changed = new ArrayList<>();
          for (Checkout checkout : Checkout.all(RunFolder.of(runFolder))) {
            if (checkout.holdsWork()) {
              changed.add(checkout.folder());
            }
          }
          return changed;
        });
  }

  /** Removes the run's worktrees, changed or not, and makes the repository forget them. */
  public static void release(Path runFolder) {
    Disk.attempt(
        "remove the worktrees in " + runFolder,
        () -> {
          for (Checkout checkout : Checkout.all(RunFolder.of(runFolder))) {
            checkout.discard();
          }
          return runFolder;
        });
  }

  private String shown(String path) {
    return origin.shown(path);
  }

  private <T> T exclusively(String what, Disk.Work<T> work) {
    return Disk.attempt(what, () -> Disk.locked(lock, work));
  }
}
