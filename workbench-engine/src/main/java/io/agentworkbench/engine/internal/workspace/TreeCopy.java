package io.agentworkbench.engine.internal.workspace;

import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A workspace's counted files in a folder of their own, with the user's dependencies and history.
 */
public final class TreeCopy {
  private final GitWorkspace original;
  private final Origin origin;
  private final ObjectStore store;
  private final Path home;
  private final Path top;
  private final Path folder;
  private final Tracker tracker;

  TreeCopy(GitWorkspace original, Origin origin, RunFolder run, String name) throws IOException {
    this.original = original;
    this.origin = origin;
    store = run.store();
    home = run.path().resolve("copies").resolve(Disk.hash(Names.encode(name)));
    // Under its own name, since tools name things after it.
    top = home.resolve("tree").resolve(origin.usersTop().getFileName());
    folder = Names.resolve(top, origin.prefix());
    tracker =
        new Tracker(
            folder,
            origin.prefix(),
            origin.rules(),
            new Outputs(origin.inside(), origin.outputPaths()),
            Optional.of(origin.usersTop()),
            store);
    remove();
    fill(original.digest());
  }

  private void fill(String tree) throws IOException {
    Path users = origin.usersTop();
    Survey survey =
        new Survey(
            users,
            Repository.at(users),
            new Outputs(
                origin.rootPrefix(),
                origin.repository().isPresent() ? List.of() : origin.outputPaths()));
    List<String> paths =
        store.paths(tree).stream().filter(path -> !path.endsWith(ObjectStore.SUBMODULE)).toList();
    store.extract(tree, paths, folder);
    Files.createDirectories(root());
    Relocation relocation = relocation();
    for (String path : paths) {
      relocation.mendLink(Names.resolve(folder, path));
    }
    try (Copier copier = new Copier()) {
      // A workspace below its repository's top builds with the files around it.
      for (String path : survey.files()) {
        if (!path.startsWith(origin.prefix())) {
          copier.file(
              Names.resolve(users, path),
              Names.resolve(top, path),
              (from, copy) -> relocation.mendLink(copy));
        }
      }
      new Supplies(users, top, copier).copy(survey.ignored());
      copier.await();
      for (Repository repository : survey.repositories()) {
        Path place = top.resolve(users.relativize(repository.top()));
        if (Swap.obstacle(top, Names.of(top.relativize(place.resolve(".git")))).isEmpty()) {
          GitCopy.make(repository, place, copier);
        }
      }
    }
  }

  public Path top() {
    return top;
  }

  public Path root() {
    return Names.resolve(folder, origin.inside());
  }

  /** From the user's tree to this one. */
  public Relocation relocation() {
    return new Relocation(origin.usersTop(), top);
  }

  public String digest() throws IOException {
    return tracker.scan().tree();
  }

  public List<FileChange> changesSince(String digest) throws IOException {
    return original.shown(store.changes(digest, digest()));
  }

  public void revert(String digest, List<String> paths) throws IOException {
    carry(digest(), original.updated(digest), folder, paths);
  }

  public void carryBack(String digest, List<String> paths) throws IOException {
    if (!paths.isEmpty()) {
      carry(digest, digest(), origin.folder(), paths);
    }
  }

  private void carry(String from, String to, Path into, List<String> paths) throws IOException {
    Set<String> wanted = Set.copyOf(paths);
    List<ObjectStore.Difference> conflicts =
        new Merge(store, from, to, into, home).applyTo(path -> wanted.contains(origin.shown(path)));
    if (!conflicts.isEmpty()) {
      throw new IOException(
          origin.shown(conflicts.getFirst().path())
              + " in "
              + into
              + " changed while the checks ran. Resume the run.");
    }
  }

  public void remove() throws IOException {
    Disk.delete(home);
  }
}
