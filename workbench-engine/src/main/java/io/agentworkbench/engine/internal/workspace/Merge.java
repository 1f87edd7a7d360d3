package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.agentworkbench.engine.internal.workspace.ObjectStore.Difference;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Carries the step from one tree to another over to a folder that may have changed meanwhile. It
 * works out every file's result first, and touches the folder only if none is in conflict.
 */
final class Merge {
  private final ObjectStore store;
  private final String from;
  private final String to;
  private final Path top;
  private final Path home;
  private final Path work;

  /** Files that it replaces are kept below {@code home}. */
  Merge(ObjectStore store, String from, String to, Path top, Path home) {
    this.store = store;
    this.from = from;
    this.to = to;
    this.top = top;
    this.home = home;
    work = home.resolve("merge-" + Disk.hash((from + to + top).getBytes(UTF_8)));
  }

  /** Returns the conflicts; with none, the changes have been made. */
  List<Difference> apply() throws IOException {
    return apply(store.differences(from, to), false);
  }

  /** The same without regard to the commits that nested repositories are at. */
  List<Difference> applyFiles() throws IOException {
    return apply(files(), false);
  }

  /**
   * The same, but all else is changed in any case, and the {@link Conflicts} are left to settle.
   */
  List<Difference> applyFilesLeavingConflicts() throws IOException {
    return apply(files(), true);
  }

  /** Like {@link #applyFiles}, for only some paths. */
  List<Difference> applyTo(Predicate<String> paths) throws IOException {
    return apply(files().stream().filter(one -> paths.test(one.path())).toList(), false);
  }

  private List<Difference> files() throws IOException {
    return store.differences(from, to).stream().filter(one -> !one.isSubmodule()).toList();
  }

  private List<Difference> apply(List<Difference> differences, boolean leavingConflicts)
      throws IOException {
    if (differences.isEmpty()) {
      return List.of();
    }
    extract(from, differences, FileChange.Kind.ADDED, "base");
    extract(to, differences, FileChange.Kind.DELETED, "theirs");
    Set<String> removals = new LinkedHashSet<>();
    Map<Difference, Path> results = new LinkedHashMap<>();
    List<Difference> conflicts = new ArrayList<>();
    CaseRenames renames = CaseRenames.among(differences);
    for (Difference difference : differences) {
      Disk.checkInterrupt();
      if (!plan(difference, renames, removals, results)) {
        conflicts.add(difference);
      }
    }
    for (Difference difference : results.keySet()) {
      if (!hasRoom(difference.path(), removals)) {
        conflicts.add(difference);
      }
    }
    if (conflicts.isEmpty() || leavingConflicts) {
      conflicts.forEach(results::remove);
      carryOut(removals, results);
      for (Difference conflict : conflicts) {
        String path = conflict.path();
        Conflicts.leave(
            store,
            top,
            path,
            file(work.resolve("base"), path),
            file(work.resolve("theirs"), path),
            work);
      }
    }
    Disk.delete(work.resolve("base"));
    Disk.delete(work.resolve("theirs"));
    return conflicts;
  }

  private void extract(
      String tree, List<Difference> differences, FileChange.Kind absent, String side)
      throws IOException {
    Disk.delete(work.resolve(side));
    List<String> paths =
        differences.stream().filter(d -> d.kind() != absent).map(Difference::path).toList();
    store.extract(tree, paths, work.resolve(side));
  }

  private boolean plan(
      Difference difference,
      CaseRenames renames,
      Set<String> removals,
      Map<Difference, Path> results)
      throws IOException {
    String path = difference.path();
    // By the kind, since a disk that ignores case would find the other name of a rename.
    Path base =
        difference.kind() == FileChange.Kind.ADDED ? absent() : file(work.resolve("base"), path);
    Path theirs =
        difference.kind() == FileChange.Kind.DELETED
            ? absent()
            : file(work.resolve("theirs"), path);
    if (difference.isSubmodule()) {
      // The commits of a nested repository cannot be carried over as files.
      Optional<Repository> nested = Repository.at(Names.resolve(top, difference.shown()));
      return Disk.exists(theirs)
          && nested.isPresent()
          && Files.readString(theirs).equals(ObjectStore.submoduleText(nested));
    }
    Path ours = renames.findsOtherName(top, path) ? absent() : file(top, path);
    Optional<String> newName = renames.newName(path);
    // A folder that holds other files keeps its spelling, so a merge that crashed may have left
    // this.
    if (newName.isPresent()
        && Disk.exists(ours)
        && Stat.sameContent(ours, file(work.resolve("theirs"), newName.get()))) {
      removals.add(path);
      return true;
    }
    LineEndings.align(ours, base, theirs);
    Path result = work.resolve("results").resolve(Disk.hash(Names.encode(path)));
    // The second case is a file that an attempt which then crashed has merged already.
    if (Stat.sameContent(ours, theirs) || (Disk.exists(result) && Stat.sameContent(ours, result))) {
      return true;
    }
    Path merged = Stat.sameContent(ours, base) ? theirs : mergeText(ours, base, theirs, result);
    if (merged == null) {
      return false;
    } else if (!Disk.exists(merged)) {
      removals.add(path);
    } else {
      keepPermissions(ours, merged);
      results.put(difference, merged);
    }
    return true;
  }

  /**
   * The file at a path. Where a folder is, or a link leads to it, that is a file which never
   * exists.
   */
  private Path file(Path folder, String path) {
    Path file = Names.resolve(folder, path);
    return Swap.obstacle(folder, path).isPresent() || Disk.isFolder(file) ? absent() : file;
  }

  private Path absent() {
    return work.resolve("absent");
  }

  private @Nullable Path mergeText(Path ours, Path base, Path theirs, Path result)
      throws IOException {
    Map<String, Path> sides = Map.of("a", ours, "o", base, "b", theirs);
    Map<String, Boolean> executable = new HashMap<>();
    for (Map.Entry<String, Path> side : sides.entrySet()) {
      Stat stat = Stat.of(side.getValue());
      if (stat == null || !stat.isFile()) {
        return null;
      }
      executable.put(side.getKey(), stat.isExecutable());
      // Under plain names, since the locale may keep the real ones from reaching git.
      Disk.copy(side.getValue(), work.resolve(side.getKey()));
    }
    Path merged = work.resolve("a");
    Stat.setPermissions(merged, 0600);
    if (Files.mismatch(ours, base) < 0) {
      Disk.copy(theirs, merged);
    } else if (Files.mismatch(theirs, base) >= 0
        && Files.mismatch(theirs, ours) >= 0
        && !store.mergeInto(merged, work.resolve("o"), work.resolve("b"))) {
      return null;
    }
    boolean theirMode = Objects.equals(executable.get("a"), executable.get("o"));
    Stat.setPermissions(
        merged, executable.getOrDefault(theirMode ? "b" : "a", false) ? 0755 : 0644);
    Disk.copy(merged, result);
    Disk.sync(result);
    return result;
  }

  /** A private file stays private. Only whether it is executable comes from the merge. */
  private static void keepPermissions(Path ours, Path merged) throws IOException {
    Stat before = Stat.of(ours);
    Stat after = requireNonNull(Stat.of(merged));
    if (before != null && before.isFile() && after.isFile()) {
      int bits = before.permissions();
      if (before.isExecutable() != after.isExecutable()) {
        bits = after.isExecutable() ? bits | ((bits & 0444) >> 2) : bits & ~0111;
      }
      Stat.setPermissions(merged, bits);
    }
  }

  /** Whether all that stands in the way of a file at this path is about to be removed. */
  private boolean hasRoom(String path, Set<String> removals) throws IOException {
    Optional<String> obstacle = Swap.obstacle(top, path);
    if (obstacle.isPresent()) {
      return removals.contains(obstacle.get());
    }
    Path file = Names.resolve(top, path);
    for (Path entry : Disk.isFolder(file) ? Disk.list(file) : List.<Path>of()) {
      String below = path + "/" + Names.of(entry.getFileName());
      if (!(Disk.isFolder(entry) ? hasRoom(below, removals) : removals.contains(below))) {
        return false;
      }
    }
    return true;
  }

  private void carryOut(Set<String> removals, Map<Difference, Path> results) throws IOException {
    Swap swap = new Swap(top, Backup.unusedFolder(home.resolve("replaced")));
    try {
      for (String path : removals) {
        swap.remove(path);
      }
      for (Map.Entry<Difference, Path> result : results.entrySet()) {
        swap.put(result.getKey().path(), result.getValue());
      }
    } catch (IOException e) {
      swap.undo();
      throw e;
    }
  }
}
