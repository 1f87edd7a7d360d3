package io.agentworkbench.engine.internal.workspace;

import com.google.common.io.MoreFiles;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One worktree of a run, through its life: made, looked at, integrated, removed, made again. */
final class Checkout {
  /**
   * What is known of the worktree. It is saved before the folder is made or removed.
   *
   * @param present whether the folder is complete
   * @param last its tree when it was last looked at
   * @param integrated its tree when it was last integrated
   */
  private record Note(
      Path commonFolder,
      String base,
      boolean present,
      Optional<String> last,
      Optional<String> integrated) {
    Note withPresent(boolean now) {
      return new Note(commonFolder, base, now, last, integrated);
    }
  }

  /** While git adds a worktree, it reads the entries of the others, and fails on half of one. */
  static final ReentrantLock REGISTRY = new ReentrantLock();

  final ReentrantLock lock = new ReentrantLock();
  private final Path home;
  private final RunFolder run;
  private @Nullable GitWorkspace workspace;

  Checkout(Path home, RunFolder run) {
    this.home = home;
    this.run = run;
  }

  static List<Checkout> all(RunFolder run) throws IOException {
    return Disk.list(run.worktrees()).stream()
        .sorted()
        .map(home -> new Checkout(home, run))
        .filter(checkout -> Files.exists(checkout.noteFile()))
        .toList();
  }

  /** Git names its entry for a worktree after this folder, so the name is unique. */
  Path folder() {
    return home.resolve("workbench-" + home.getFileName().toString().substring(0, 16));
  }

  GitWorkspace open(Origin parent) throws IOException {
    if (!Files.exists(noteFile()) || !present()) {
      make(parent);
    }
    return workspace();
  }

  Origin origin() throws IOException {
    return Disk.readJson(originFile(), Origin.class);
  }

  String base() throws IOException {
    return note().base;
  }

  /** The tree up to which its changes need no integrating. */
  String integrated() throws IOException {
    Optional<String> integrated = note().integrated;
    return integrated.isPresent() ? integrated.get() : origin().baseline().digest();
  }

  /** Its tree now or, if the folder is gone, when it was last looked at. */
  String look() throws IOException {
    Note note = note();
    if (!present()) {
      return note.last.orElseThrow(() -> new IOException(folder() + " has been removed."));
    }
    String tree = workspace().digest();
    save(new Note(note.commonFolder, note.base, true, Optional.of(tree), note.integrated));
    return tree;
  }

  boolean holdsWork() throws IOException {
    return present() && !workspace().digest().equals(integrated());
  }

  void markIntegrated() throws IOException {
    Note note = note();
    save(new Note(note.commonFolder, note.base, note.present, note.last, note.last));
  }

  /** Removes the folder. Documents are no changes, but nobody wrote them to have them dropped. */
  void remove() throws IOException {
    Path documents = documents(origin());
    if (present() && Disk.isFolder(documents)) {
      Disk.delete(keptDocuments());
      Files.move(documents, keptDocuments());
    }
    discard();
  }

  void discard() throws IOException {
    Note note = note();
    save(note.withPresent(false));
    workspace = null;
    Path entry = note.commonFolder.resolve("worktrees").resolve(folder().getFileName());
    // Not "git worktree prune", which would also drop the user's worktrees on a detached disk.
    Disk.locked(
        REGISTRY,
        () -> {
          Disk.delete(entry);
          return note.commonFolder.resolve("worktrees").toFile().delete();
        });
    Disk.delete(folder());
  }

  private void make(Origin parent) throws IOException {
    Repository repository =
        parent
            .repository()
            .orElseThrow(() -> new IOException(parent.folder() + " is not in a git repository."));
    if (!Files.exists(noteFile())) {
      String base =
          repository
              .head()
              .commit()
              .orElseThrow(
                  () -> new IOException(repository.top() + " has no commit to branch from."));
      save(new Note(repository.commonFolder(), base, false, Optional.empty(), Optional.empty()));
    }
    discard();
    Note note = note();
    // Relative paths would change the format of the user's repository, which older gits then
    // refuse.
    Git git = repository.git().withoutHooks().setting("worktree.useRelativePaths", "false");
    Disk.locked(
        REGISTRY,
        () ->
            git.text(
                "worktree", "add", "--detach", "--no-checkout", folder().toString(), note.base));
    Repository made =
        Repository.at(folder()).orElseThrow(() -> new IOException("git did not make " + folder()));
    made.git().withoutHooks().text("read-tree", "-u", "--reset", "--no-recurse-submodules", "HEAD");
    Files.createDirectories(Names.resolve(folder(), parent.rootPrefix()));
    supply(made, parent);
    if (Files.exists(originFile())) {
      bringBack(note.last);
    } else {
      Origin.Fresh fresh = Origin.ofWorktree(made, parent, run);
      Disk.writeJson(originFile(), fresh.origin());
      workspace = workspace(fresh.origin(), fresh.tracker());
    }
    save(note.withPresent(true));
  }

  /** Gives it what a build needs, and leads its absolute links away from the user's tree. */
  private void supply(Repository made, Origin parent) throws IOException {
    Files.deleteIfExists(run.setUp(folder()));
    new Overlays(run.path()).fill();
    Relocation relocation = new Relocation(parent.usersTop(), folder());
    for (String entry : made.git().fields("ls-files", "-z", "--stage")) {
      if (entry.startsWith("120000")) {
        relocation.mendLink(Names.resolve(folder(), entry.substring(entry.indexOf('\t') + 1)));
      }
    }
    Survey survey =
        new Survey(parent.top(), parent.repository(), new Outputs(parent.rootPrefix(), List.of()));
    try (Copier copier = new Copier()) {
      new Supplies(parent.top(), folder(), copier).copy(survey.ignored());
      copier.await();
    }
  }

  /** Finished steps do not run again, so a worktree that is made again must hold their work. */
  private void bringBack(Optional<String> last) throws IOException {
    if (last.isPresent()) {
      String now = workspace().digest();
      if (!new Merge(run.store(), now, last.get(), folder(), home).apply().isEmpty()) {
        throw new IOException("it held a nested repository, and cannot be made again.");
      }
    }
    if (Disk.isFolder(keptDocuments())) {
      Path documents = documents(origin());
      Disk.delete(documents);
      MoreFiles.createParentDirectories(documents);
      Files.move(keptDocuments(), documents);
    }
  }

  private GitWorkspace workspace() throws IOException {
    if (workspace == null) {
      Origin origin = origin();
      workspace = workspace(origin, origin.tracker(run.store()));
    }
    return workspace;
  }

  private GitWorkspace workspace(Origin origin, Tracker tracker) {
    return new GitWorkspace(Names.resolve(folder(), origin.inside()), origin, tracker, run);
  }

  private Path documents(Origin origin) {
    return Names.resolve(folder(), origin.inside() + Workspace.DOCUMENTS);
  }

  private boolean present() throws IOException {
    return note().present && Files.isDirectory(folder());
  }

  private Note note() throws IOException {
    if (!Files.exists(noteFile())) {
      throw new IOException("this run has not opened it.");
    }
    return Disk.readJson(noteFile(), Note.class);
  }

  private void save(Note note) throws IOException {
    Disk.writeJson(noteFile(), note);
  }

  private Path noteFile() {
    return home.resolve("worktree.json");
  }

  private Path originFile() {
    return home.resolve("origin.json");
  }

  private Path keptDocuments() {
    return home.resolve("documents");
  }
}
