package io.agentworkbench.engine.internal.workspace;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** The copies of uncommitted work that a run takes each time it goes on. */
final class LaterCopies {
  /**
   * What is known of the copies.
   *
   * @param copied the tree that they have caught up with
   * @param rested the tree as the run left it. It is empty after a crash, when an edit may as well
   *     be an agent's
   * @param edits for each file that was edited during a rest, the folder of its newest such copy
   */
  private record Note(String copied, Optional<String> rested, Map<String, String> edits) {}

  private final Origin origin;
  private final RunFolder run;

  LaterCopies(Origin origin, RunFolder run) {
    this.origin = origin;
    this.run = run;
  }

  void rest(String tree) throws IOException {
    Note note = note();
    Disk.writeJson(run.laterCopies(), new Note(note.copied, Optional.of(tree), note.edits));
  }

  /** When the run came to rest, by the clock of {@link Stat#changed}; empty after a crash. */
  OptionalLong restedSince() throws IOException {
    Stat written = note().rested.isPresent() ? Stat.of(run.laterCopies()) : null;
    return written == null ? OptionalLong.empty() : OptionalLong.of(written.changed());
  }

  void goOn(String tree) throws IOException {
    Note note = note();
    Set<String> edited = written(note.rested.orElse(tree), tree);
    Set<String> changed = Sets.union(edited, written(note.copied, tree));
    Map<String, String> edits = new HashMap<>(note.edits);
    if (!changed.isEmpty()) {
      Path folder = Backup.unusedFolder(folders());
      for (String path : Sets.intersection(edited, copy(changed, folder))) {
        edits.put(path, folder.getFileName().toString());
      }
    }
    Note now = new Note(tree, Optional.empty(), edits);
    if (!now.equals(note)) {
      Disk.writeJson(run.laterCopies(), now);
    }
  }

  /** Copies those of the user's files that are uncommitted, and gives the copies by path. */
  Map<String, Path> keep(Path top, Optional<Repository> repository, Set<String> paths)
      throws IOException {
    Path folder = Backup.unusedFolder(folders());
    Uncommitted work = new Uncommitted(top, folder, paths::contains);
    work.copy(repository, paths);
    if (repository.isPresent()) {
      // The user may have begun to ignore a file since the run fixed its own rules.
      work.copyIgnored(repository.get(), paths);
    }
    Note note = note();
    Map<String, String> edits = new HashMap<>(note.edits);
    work.copied.forEach(path -> edits.put(path, folder.getFileName().toString()));
    Disk.writeJson(run.laterCopies(), new Note(note.copied, note.rested, edits));
    return Maps.toMap(work.copied, path -> Names.resolve(folder.resolve("files"), path));
  }

  /** The backup folder for each file that was edited during a rest, by its path from the top. */
  Map<String, Path> edits() throws IOException {
    return Maps.transformValues(note().edits, folders()::resolve);
  }

  /** Leaves out what is committed, so that a pull or a checkout does not pass for an edit. */
  private Set<String> copy(Set<String> changed, Path folder) throws IOException {
    Uncommitted work = new Uncommitted(origin.top(), folder, changed::contains);
    try {
      work.copy(origin.repository(), changed);
    } catch (Git.Refusal e) {
      // An agent has broken the repository, so nothing can count as committed.
      work.copy(Optional.empty(), changed);
    }
    return work.copied;
  }

  private Set<String> written(String before, String after) throws IOException {
    return run.store().differences(before, after).stream()
        .filter(one -> one.kind() != FileChange.Kind.DELETED && !one.isSubmodule())
        .map(one -> origin.rootPrefix() + one.path())
        .collect(toSet());
  }

  private Path folders() {
    return run.backup().resolve("later");
  }

  private Note note() throws IOException {
    return Files.exists(run.laterCopies())
        ? Disk.readJson(run.laterCopies(), Note.class)
        : new Note(origin.baseline().digest(), Optional.empty(), Map.of());
  }
}
