package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The user's own ignored files, such as keys and local data, and the run's private copies of them.
 */
final class IgnoredFiles {
  private static final int MOST_FILES = 10_000;
  private static final long MOST_BYTES = 100L << 20;
  private static final int SIGNATURE = 16;

  /** Each file as the user left it, by its path from the top. */
  private record Note(Map<String, Stat> files) {}

  private final Origin origin;
  private final Path top;
  private final Path copies;
  private final Path noteFile;

  IgnoredFiles(Origin origin, RunFolder run) {
    this.origin = origin;
    top = origin.usersTop();
    copies = run.backup().resolve("ignored");
    noteFile = run.path().resolve("workspace/ignored.json");
  }

  /**
   * Copies the files that have changed since a time, or all of them at the first call. Past the
   * limit the largest go without a copy, but are still missed if they go.
   */
  void copy(Collection<String> ignored, long since) throws IOException {
    boolean first = !Files.exists(noteFile);
    Map<String, Stat> files = files();
    long room = MOST_BYTES;
    List<Path> made = new ArrayList<>();
    for (Map.Entry<String, Stat> file : list(origin, top, ignored)) {
      Path copy = Names.resolve(copies, file.getKey());
      room -= file.getValue().size();
      if (first || file.getValue().changed() >= since) {
        files.put(file.getKey(), file.getValue());
        if (room >= 0 && Swap.obstacle(copies, file.getKey()).isEmpty() && !Disk.isFolder(copy)) {
          Stat.setPermissions(Files.createDirectories(copies), 0700);
          try {
            Disk.copy(Names.resolve(top, file.getKey()), copy);
            made.add(copy);
          } catch (NoSuchFileException | AccessDeniedException e) {
            files.remove(file.getKey());
          }
        }
      }
    }
    Disk.syncAll(made);
    Disk.writeJson(noteFile, new Note(files));
  }

  /** The files in and below these paths, the smallest first. */
  static List<Map.Entry<String, Stat>> list(Origin origin, Path top, Collection<String> ignored)
      throws IOException {
    Outputs outputs = new Outputs(origin.rootPrefix(), origin.outputPaths());
    List<Map.Entry<String, Stat>> found = new ArrayList<>();
    Deque<String> open = new ArrayDeque<>();
    ignored.stream().sorted().forEach(path -> open.add(origin.prefix() + path));
    while (!open.isEmpty() && found.size() < MOST_FILES) {
      Disk.checkInterrupt();
      String path = open.remove();
      Path entry = Names.resolve(top, path);
      Stat stat = outputs.holds(path) || Tracker.isGitFolder(entry) ? null : Stat.of(entry);
      if (stat != null && stat.isFolder() && !ByProducts.isFolder(top, path)) {
        Disk.list(entry).forEach(inner -> open.add(path + "/" + Names.of(inner.getFileName())));
      } else if (stat != null && stat.isFile() && !ByProducts.isFile(path)) {
        found.add(Map.entry(path, stat));
      }
    }
    found.sort(Comparator.comparingLong(file -> file.getValue().size()));
    return found;
  }

  Map<String, Loss> missing() throws IOException {
    Map<String, Loss> missing = new HashMap<>();
    for (Map.Entry<String, Stat> file : files().entrySet()) {
      Path entry = Names.resolve(top, file.getKey());
      Stat now = Stat.of(entry);
      if (now == null || !now.isFile()) {
        missing.put(file.getKey(), Loss.GONE);
      } else if (!now.equals(file.getValue())
          && !carriesOn(entry, now, Names.resolve(copies, file.getKey()), file.getValue())) {
        missing.put(file.getKey(), Loss.OVERWRITTEN);
      }
    }
    return missing;
  }

  /** Whether a text has only gained lines, or a database has been updated by its program. */
  private static boolean carriesOn(Path file, Stat now, Path copy, Stat before) throws IOException {
    boolean grown = now.inode() == before.inode() && now.size() >= before.size();
    if (!Files.exists(copy)) {
      return grown;
    }
    Set<String> lines = Lines.of(copy);
    long agreeing = Files.mismatch(file, copy);
    return agreeing < 0
        || (Lines.isBinary(lines)
            ? grown && agreeing >= SIGNATURE
            : Lines.of(file).containsAll(lines));
  }

  /** The copy of each file that has one. */
  Map<String, Path> copies() throws IOException {
    return Maps.filterValues(
        Maps.toMap(files().keySet(), path -> Names.resolve(copies, path)), Files::exists);
  }

  private Map<String, Stat> files() throws IOException {
    return Files.exists(noteFile) ? Disk.readJson(noteFile, Note.class).files : new HashMap<>();
  }
}
