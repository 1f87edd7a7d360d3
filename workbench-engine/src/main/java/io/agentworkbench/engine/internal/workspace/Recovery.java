package io.agentworkbench.engine.internal.workspace;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells what of the user's work is missing, and brings it back from all the copies that a run has.
 */
final class Recovery {
  /**
   * The lines that only a copy has, for as long as the file stays as it was when they were read.
   */
  private record Own(Path copy, @Nullable Stat file, Set<String> lines, Set<String> committed) {}

  private final Origin origin;
  private final RunFolder run;
  private final LaterCopies later;
  private final IgnoredFiles ignored;
  private final Optional<Shelved> shelved;
  private final Map<String, Own> own = new HashMap<>();

  Recovery(Origin origin, RunFolder run) {
    this.origin = origin;
    this.run = run;
    later = new LaterCopies(origin, run);
    ignored = new IgnoredFiles(origin, run);
    shelved = origin.repository().map(repository -> new Shelved(origin, repository, run));
  }

  /**
   * Copies what the user has added since the run last worked, and at first what its origin has not.
   */
  void goOn(String tree, Collection<String> ignoredPaths) throws IOException {
    OptionalLong rested = later.restedSince();
    ignored.copy(ignoredPaths, rested.orElse(Long.MAX_VALUE));
    try {
      if (shelved.isPresent()) {
        shelved.get().copy(rested.isPresent());
      }
    } catch (Git.Refusal broken) {
      // An agent has broken the repository, which must not keep the run from stopping.
    }
    later.goOn(tree);
  }

  /** What the user had and the tree now lacks, by its name as seen from the workspace. */
  Map<String, Loss> missing(String tree) throws IOException {
    Map<String, Loss> paths = ignored.missing();
    if (shelved.isPresent()) {
      addUncommitted(tree, paths);
    }
    Map<String, Loss> missing = new HashMap<>();
    paths.forEach((path, loss) -> missing.put(Names.seenFrom(origin.rootPrefix(), path), loss));
    if (shelved.isPresent()) {
      shelved.get().missing().forEach(name -> missing.put(name, Loss.GONE));
    }
    return missing;
  }

  /**
   * Work that is edited is not lost. It is once none of its lines is left, in its file or a new
   * one, or a stretch of a tracked file is as it was committed.
   */
  private void addUncommitted(String tree, Map<String, Loss> missing) throws IOException {
    Map<String, Path> copies = copies();
    if (copies.isEmpty()) {
      return;
    }
    List<ObjectStore.Difference> differences =
        run.store().differences(origin.baseline().digest(), tree);
    Set<String> changed = new HashSet<>(later.edits().keySet());
    differences.forEach(one -> changed.add(origin.prefix() + one.path()));
    copies.keySet().removeIf(path -> path.startsWith(origin.prefix()) && !changed.contains(path));
    unpack(copies.keySet());
    Set<String> moved = null;
    for (Map.Entry<String, Path> copy : copies.entrySet()) {
      String path = copy.getKey();
      Path file = Names.resolve(origin.top(), path);
      if (Stat.sameContent(file, copy.getValue())) {
        continue;
      }
      Own mine = own(path, copy.getValue());
      Set<String> now = Lines.of(file);
      if (now.containsAll(mine.lines)) {
        continue;
      }
      if (moved == null) {
        moved = Lines.ofAdded(origin.folder(), differences);
      }
      if (Collections.disjoint(mine.lines, now)) {
        if (!moved.containsAll(mine.lines)) {
          boolean tracked =
              origin.baseline().modified().contains(Names.seenFrom(origin.rootPrefix(), path));
          missing.put(path, Disk.exists(file) && !tracked ? Loss.OVERWRITTEN : Loss.GONE);
        }
      } else if (!mine.committed.isEmpty()
          && Lines.hasRevert(Lines.of(copy.getValue()), mine.lines, now, moved, mine.committed)) {
        missing.put(path, Loss.GONE);
      }
    }
  }

  private Own own(String path, Path copy) throws IOException {
    Stat file = Stat.of(Names.resolve(origin.top(), path));
    Own known = own.get(path);
    if (known == null || !known.copy.equals(copy) || !Objects.equals(known.file, file)) {
      Set<String> committed = Lines.committed(origin.top(), path);
      known =
          new Own(
              copy, file, Sets.difference(Lines.of(copy), committed).immutableCopy(), committed);
      own.put(path, known);
    }
    return known;
  }

  /** The newest copy of each uncommitted file, which may have yet to be unpacked. */
  private Map<String, Path> copies() throws IOException {
    Map<String, Path> copies = new TreeMap<>();
    origin
        .backup()
        .copied()
        .forEach(path -> copies.put(path, Names.resolve(run.backup().resolve("files"), path)));
    later
        .edits()
        .forEach((path, folder) -> copies.put(path, Names.resolve(folder.resolve("files"), path)));
    return copies;
  }

  /** The paths are absolute, or start at the workspace. */
  List<String> restore(List<String> paths) throws IOException {
    Path workspace = Names.resolve(origin.usersTop(), origin.rootPrefix());
    Relocation home = new Relocation(workspace, workspace);
    List<String> relative = new ArrayList<>();
    for (String path : paths) {
      Optional<Path> inside =
          path.startsWith("/")
              ? home.target(Names.resolve(Path.of("/"), path.substring(1)))
              : Optional.empty();
      relative.add(inside.map(file -> "./" + Names.of(workspace.relativize(file))).orElse(path));
    }
    Optional<Shelved> own = shelved.filter(any -> origin.project().isEmpty());
    List<String> files = new ArrayList<>();
    for (String path : relative) {
      if (own.isEmpty() || !own.get().holds(path)) {
        files.add(path);
      }
    }
    List<String> restored = new ArrayList<>();
    if (relative.isEmpty() || !files.isEmpty()) {
      unpack(origin.backup().copied());
      Map<String, Path> copies = copies();
      for (String path : origin.backup().copied()) {
        if (!Disk.exists(requireNonNull(copies.get(path))) && run.store().large().has(path)) {
          // The user has replaced it, and so has the run in its checkout.
          copies.remove(path);
        }
      }
      // One that has merely gone on, as a database does, comes back only if it is asked for.
      Set<String> lost = ignored.missing().keySet();
      copies.putAll(
          Maps.filterKeys(ignored.copies(), path -> !files.isEmpty() || lost.contains(path)));
      restored.addAll(
          origin
              .backup()
              .restore(run.backup(), copies, origin.usersTop(), origin.rootPrefix(), files));
    }
    if (own.isPresent()) {
      restored.addAll(own.get().restore(relative));
    }
    return restored;
  }

  /** The files that are gone from the user's tree, and that no commit there has. */
  List<String> onlyCopies() throws IOException {
    Path top = origin.usersTop();
    Map<String, Path> gone = copies();
    gone.putAll(ignored.copies());
    Outputs outputs = new Outputs(origin.rootPrefix(), origin.outputPaths());
    gone.keySet().removeIf(path -> outputs.holds(path) || Disk.exists(Names.resolve(top, path)));
    unpack(gone.keySet());
    Optional<Repository> repository = gone.isEmpty() ? Optional.empty() : Repository.at(top);
    List<String> only = new ArrayList<>();
    for (Map.Entry<String, Path> file : gone.entrySet()) {
      Path copy = file.getValue();
      if (Disk.exists(copy)
          && (repository.isEmpty() || !isCommitted(copy, repository.get().git()))) {
        only.add(Names.seenFrom(origin.rootPrefix(), file.getKey()));
      }
    }
    return only;
  }

  private static boolean isCommitted(Path copy, Git git) throws IOException {
    if (Files.isSymbolicLink(copy)) {
      return false;
    }
    String id =
        git.run(out -> Files.copy(copy, out), Files::readString, "hash-object", "--stdin").strip();
    return git.ask("cat-file", "-e", id).isPresent()
        && !git.ask(
                "log",
                "--branches",
                "--tags",
                "--remotes",
                "-1",
                "--format=%H",
                "--find-object=" + id)
            .orElse("")
            .isEmpty();
  }

  /** Writes out those of these files that so far only the run's first tree holds. */
  private void unpack(Collection<String> paths) throws IOException {
    String prefix = origin.prefix();
    Path files = Names.resolve(run.backup().resolve("files"), prefix);
    Set<String> packed =
        paths.stream()
            .filter(path -> path.startsWith(prefix))
            .map(path -> path.substring(prefix.length()))
            .filter(path -> !Disk.exists(Names.resolve(files, path)))
            .collect(Collectors.toCollection(HashSet::new));
    if (packed.isEmpty()) {
      return;
    }
    packed.retainAll(run.store().paths(origin.baseline().digest()));
    // By way of another folder, so that a crash leaves no half of a file to be taken for a copy.
    Path scratch = run.backup().resolve("unpacking");
    run.store().extract(origin.baseline().digest(), packed, scratch);
    for (String path : packed) {
      Path file = Names.resolve(scratch, path);
      if (Disk.exists(file)) {
        origin.resetPermissions(path, file);
        MoreFiles.createParentDirectories(Names.resolve(files, path));
        Files.move(file, Names.resolve(files, path));
      }
    }
    Disk.delete(scratch);
  }
}
