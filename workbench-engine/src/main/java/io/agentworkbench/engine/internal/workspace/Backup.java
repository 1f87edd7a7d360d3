package io.agentworkbench.engine.internal.workspace;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the backup folder holds. Paths start at the top of the repository.
 *
 * @param copied the files below {@code files/}
 * @param deleted tracked files that the user had deleted
 */
record Backup(List<String> copied, List<String> deleted) {
  /**
   * Puts files back as they were.
   *
   * @param sources the copies, by path
   * @param prefix the folder that the given and the returned paths start at
   * @return the paths that were different
   */
  List<String> restore(
      Path folder, Map<String, Path> sources, Path top, String prefix, List<String> paths)
      throws IOException {
    Set<String> chosen = new HashSet<>();
    for (String path : paths) {
      String wanted = Names.join(prefix, path);
      List<String> below =
          Stream.concat(sources.keySet().stream(), deleted.stream())
              .filter(file -> Names.within(file, wanted))
              .toList();
      if (path.startsWith("/") || (below.isEmpty() && !wanted.equals(Names.join(prefix, "")))) {
        throw new WorkbenchException(
            "The run has no copy of "
                + path
                + ", so nothing was restored. It keeps the files that were modified or untracked"
                + " when it began or that you edited while it rested, and in place up to 100 MiB of ignored ones;"
                + " a committed file comes back with git restore. The copies are in "
                + folder
                + ".");
      }
      chosen.addAll(below);
    }
    Predicate<String> selected = path -> paths.isEmpty() || chosen.contains(path);
    Swap swap = new Swap(top, unusedFolder(folder.resolve("replaced")));
    SortedSet<String> restored = new TreeSet<>();
    for (String path : deleted.stream().filter(selected).toList()) {
      Path file = Names.resolve(top, path);
      if (!sources.containsKey(path)
          && Swap.obstacle(top, path).isEmpty()
          && Disk.exists(file)
          && !Disk.isFolder(file)) {
        swap.remove(path);
        restored.add(Names.seenFrom(prefix, path));
      }
    }
    for (String path : sources.keySet().stream().filter(selected).toList()) {
      Path copy = requireNonNull(sources.get(path));
      if (!Disk.exists(copy)) {
        throw new IOException("the copy " + copy + " has been removed.");
      }
      if (Swap.obstacle(top, path).isPresent() || differs(Names.resolve(top, path), copy)) {
        swap.put(path, copy);
        restored.add(Names.seenFrom(prefix, path));
      }
    }
    return List.copyOf(restored);
  }

  private static boolean differs(Path file, Path copy) throws IOException {
    return !Stat.sameContent(file, copy)
        || requireNonNull(Stat.of(file)).mode() != requireNonNull(Stat.of(copy)).mode();
  }

  static Path unusedFolder(Path parent) {
    int number = 1;
    while (Disk.exists(parent.resolve(Integer.toString(number)))) {
      number++;
    }
    return parent.resolve(Integer.toString(number));
  }
}
