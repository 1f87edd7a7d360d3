package io.agentworkbench.engine.internal.workspace;

import io.agentworkbench.internal.files.AtomicFiles;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces files in a user's tree. Whatever it takes away is first copied to a folder on the side.
 */
final class Swap {
  private final Path top;
  private final Path aside;
  private final Set<String> touched = new LinkedHashSet<>();

  Swap(Path top, Path aside) {
    this.top = top;
    this.aside = aside;
  }

  /** The file or link that stands where a folder of this path should be, if one does. */
  static Optional<String> obstacle(Path top, String path) {
    for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
      Path folder = Names.resolve(top, path.substring(0, end));
      if (!Disk.isFolder(folder)) {
        return Disk.exists(folder) ? Optional.of(path.substring(0, end)) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  /** Puts a copy of {@code source} at the path in one step, clearing away what is in the way. */
  void put(String path, Path source) throws IOException {
    Path file = Names.resolve(top, path);
    Optional<String> obstacle = obstacle(top, path);
    if (obstacle.isPresent() || Disk.isFolder(file)) {
      keepAside(obstacle.orElse(path));
      Disk.delete(Names.resolve(top, obstacle.orElse(path)));
    }
    keepAside(path);
    // Always the same name, so that repeating the work after a crash clears the draft away.
    AtomicFiles.replace(
        file,
        ".workbench-" + Disk.hash(Names.encode(path)),
        draft -> {
          Disk.copy(source, draft);
          if (!Files.isSymbolicLink(draft)) {
            // Build tools must see that the file has changed.
            Files.setLastModifiedTime(draft, FileTime.from(Instant.now()));
          }
          Disk.sync(draft);
        });
  }

  /** Removes a file, and the folders that this leaves empty. */
  void remove(String path) throws IOException {
    Path file = Names.resolve(top, path);
    keepAside(path);
    Files.deleteIfExists(file);
    try {
      for (Path folder = file.getParent();
          folder != null && !folder.equals(top);
          folder = folder.getParent()) {
        Files.deleteIfExists(folder);
      }
    } catch (DirectoryNotEmptyException expected) {
      // The first folder that holds something else ends the climb.
    }
  }

  /** Takes back everything done so far, also on an interrupted thread. */
  void undo() throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      Swap back = new Swap(top, aside.resolveSibling(aside.getFileName() + "-undone"));
      for (String path : List.copyOf(touched).reversed()) {
        Path kept = Names.resolve(aside, path);
        if (Disk.exists(kept) && !Disk.isFolder(kept) && obstacle(aside, path).isEmpty()) {
          back.put(path, kept);
        } else if (obstacle(top, path).isEmpty() && !Disk.isFolder(Names.resolve(top, path))) {
          back.remove(path);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void keepAside(String path) throws IOException {
    Path file = Names.resolve(top, path);
    if (Disk.isFolder(file)) {
      for (Path entry : Disk.list(file)) {
        keepAside(path + "/" + Names.of(entry.getFileName()));
      }
    } else if (Disk.exists(file)) {
      Path kept = Names.resolve(aside, path);
      // The first copy is the user's. Where case is ignored, another spelling leads to it too.
      if (!Disk.exists(kept) || Disk.isFolder(kept)) {
        Disk.copy(file, kept);
        Disk.sync(kept);
      }
    }
    touched.add(path);
  }
}
