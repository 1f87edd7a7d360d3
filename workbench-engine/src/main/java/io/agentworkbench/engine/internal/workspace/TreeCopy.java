package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Maps;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
  private final TreeCopies.Place place;
  private final boolean unchanged;
  private boolean closed;

  TreeCopy(GitWorkspace original, TreeCopies.Place place, boolean withOverlays) throws IOException {
    this.original = original;
    this.place = place;
    origin = original.origin();
    store = original.run().store();
    home = place.home();
    // Under its own name, since tools name things after it.
    top = home.resolve("tree").resolve(origin.usersTop().getFileName());
    folder = Names.resolve(top, origin.prefix());
    String tree = original.digest();
    unchanged = original.isFirst(tree);
    tracker =
        new Tracker(
            folder,
            origin.prefix(),
            origin.rules(),
            new Outputs(origin.inside(), origin.outputPaths()),
            Optional.of(origin.usersTop()),
            store,
            tree);
    empty(true);
    fill(tree, withOverlays);
  }

  private void fill(String tree, boolean withOverlays) throws IOException {
    Path users = origin.usersTop();
    Survey survey =
        new Survey(
            users,
            Repository.at(users),
            new Outputs(
                origin.rootPrefix(),
                origin.repository().isPresent() ? List.of() : origin.outputPaths()));
    Map<String, Blob> files =
        Maps.filterKeys(store.listing(tree), path -> !path.endsWith(ObjectStore.SUBMODULE));
    store.extract(tree, files.keySet(), folder);
    Files.createDirectories(root());
    Relocation relocation = relocation();
    for (String path : Maps.filterValues(files, blob -> blob.mode().equals(Blob.LINK)).keySet()) {
      relocation.mendLink(Names.resolve(folder, path));
    }
    tracker.scanExtracted();
    try (Copier copier = new Copier(place.kept())) {
      // A workspace below its repository's top builds with the files around it.
      for (String path : survey.files()) {
        if (!path.startsWith(origin.prefix())) {
          copier.file(
              Names.resolve(users, path),
              Names.resolve(top, path),
              (from, copy) -> relocation.mendLink(copy));
        }
      }
      new Supplies(users, top, copier)
          .copy(survey.ignored(), Optional.of(overlays()).filter(any -> withOverlays));
      copier.await();
      GitCopy.makeAll(survey, users, top, copier);
    }
    place.kept().handOver();
  }

  /** Its large dependency folders, of which it has no copy. */
  public Overlays overlays() {
    return new Overlays(home);
  }

  /** A folder for what is to go with this copy. */
  public Path home() {
    return home;
  }

  /** Whether it began with no change of the run's in it. */
  public boolean isUnchanged() {
    return unchanged;
  }

  TreeCopies.Place place() {
    return place;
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

  /** Gives whether it was still open. */
  boolean close() {
    boolean open = !closed;
    closed = true;
    return open;
  }

  /** Removes all but the {@link KeptFiles}. */
  void empty(boolean verified) throws IOException {
    for (Path entry : Disk.list(home)) {
      if (!top.startsWith(entry)) {
        Disk.delete(entry);
      }
    }
    // Made by the engine, so that it has the mode of a folder that nobody has changed.
    Files.createDirectories(home);
    place.kept().sweep(home.resolve("tree"), verified);
  }
}
