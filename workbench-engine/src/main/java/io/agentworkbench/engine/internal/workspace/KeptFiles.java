package io.agentworkbench.engine.internal.workspace;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The user's dependencies and history in a clean copy, which the next one in that folder need not
 * copy again. A file stays only while the file system says that neither it nor its original has
 * been written. That is known only in memory, where no agent can forge it.
 */
final class KeptFiles {
  private record Pair(Path original, Stat ofOriginal, Stat ofCopy) {}

  private final Map<Path, Pair> files = new ConcurrentHashMap<>();
  private final Set<Path> wanted = new HashSet<>();

  /** Whether a file that the copy is to have is there already. */
  boolean has(Path original, Path copy) {
    wanted.add(copy);
    Pair pair = files.get(copy);
    return pair != null && pair.original.equals(original);
  }

  /** Notes a copy that was begun at {@code start}. */
  void add(Path original, Path copy, long start) throws IOException {
    Stat ofOriginal = Stat.of(original);
    Stat ofCopy = Stat.of(copy);
    if (ofOriginal != null && ofCopy != null && ofOriginal.settledAt(start)) {
      files.put(copy, new Pair(original, ofOriginal, ofCopy));
    }
  }

  /** Comes before anything else may write in the copy. */
  void handOver() throws IOException {
    for (Path copy : List.copyOf(Sets.difference(files.keySet(), wanted))) {
      if (requireNonNull(files.remove(copy)).ofCopy.equals(Stat.of(copy))) {
        Files.delete(copy);
      }
    }
    wanted.clear();
    // A write within the tick of the copying would leave the change time as it is.
    long now = System.currentTimeMillis();
    files.values().removeIf(pair -> !pair.ofCopy.settledAt(now));
  }

  /**
   * Removes all else below a folder.
   *
   * @param verified whether to remove also those that have changed on either side
   */
  void sweep(Path folder, boolean verified) throws IOException {
    Set<Path> folders = new HashSet<>();
    for (Path file : files.keySet()) {
      for (Path above = file.getParent(); above != null && folders.add(above); ) {
        above = above.getParent();
      }
    }
    Set<Path> left = new HashSet<>();
    Stat fresh = Stat.of(folder.resolveSibling(""));
    if (fresh != null) {
      sweep(folder, new Sweep(folders, fresh.mode(), verified, left));
    }
    files.keySet().retainAll(left);
  }

  private record Sweep(Set<Path> folders, int folderMode, boolean verified, Set<Path> left) {}

  private void sweep(Path entry, Sweep sweep) throws IOException {
    Disk.checkInterrupt();
    int before = sweep.left.size();
    Pair pair = files.get(entry);
    if (pair != null
        && (!sweep.verified
            || (pair.ofCopy.equals(Stat.of(entry))
                && pair.ofOriginal.equals(Stat.of(pair.original))))) {
      sweep.left.add(entry);
    } else if (sweep.folders.contains(entry)
        && Optional.ofNullable(Stat.of(entry))
            .filter(stat -> stat.mode() == sweep.folderMode)
            .isPresent()) {
      for (Path inner : Disk.list(entry)) {
        sweep(inner, sweep);
      }
    }
    if (sweep.left.size() == before) {
      Disk.delete(entry);
    }
  }
}
