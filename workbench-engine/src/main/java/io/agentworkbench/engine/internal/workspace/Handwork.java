package io.agentworkbench.engine.internal.workspace;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a person has made in a private checkout and no delivery takes: ignored files, commits and
 * stashes. It is told from what agents and builds leave behind by having been written while the run
 * paused.
 */
final class Handwork {
  private static final String LOGS = ".git/logs/";
  private static final String STASH = "refs/stash";
  private static final Pattern ENTRY = Pattern.compile("[0-9a-f]{40,64} ([0-9a-f]{40,64}) ");

  /** Ignored files and reflogs, by their paths from the top. */
  private record Note(List<String> paths) {}

  private final Origin origin;
  private final RunFolder run;

  Handwork(Origin origin, RunFolder run) {
    this.origin = origin;
    this.run = run;
  }

  void pause() throws IOException {
    if (!Files.exists(mark())) {
      Disk.write(mark(), new byte[0]);
    }
  }

  void goOn() throws IOException {
    Files.deleteIfExists(mark());
  }

  boolean paused() {
    return Files.exists(mark());
  }

  /** Notes what was written since the pause began or, after a crash, since the last change. */
  void gather(Collection<String> ignored) throws IOException {
    long since = requireNonNull(Stat.of(paused() ? mark() : run.checkoutNote())).changed();
    List<Map.Entry<String, Stat>> files =
        new ArrayList<>(IgnoredFiles.list(origin, origin.folder(), ignored));
    addLogs(LOGS + "HEAD", files);
    addLogs(LOGS + "refs", files);
    Set<String> paths = new TreeSet<>(noted());
    if (paths.addAll(
        files.stream()
            .filter(it -> it.getValue().changed() >= since)
            .map(Map.Entry::getKey)
            .toList())) {
      Disk.writeJson(noteFile(), new Note(List.copyOf(paths)));
    }
  }

  private void addLogs(String path, List<Map.Entry<String, Stat>> files) throws IOException {
    Path entry = Names.resolve(origin.folder(), path);
    Stat stat = Stat.of(entry);
    if (stat != null && stat.isFolder()) {
      for (Path inner : Disk.list(entry)) {
        addLogs(path + "/" + Names.of(inner.getFileName()), files);
      }
    } else if (stat != null && stat.isFile()) {
      files.add(Map.entry(path, stat));
    }
  }

  /** Names what has been gathered, is still there, and is not in the user's project. */
  List<String> onlyHere() throws IOException {
    Path project = origin.project().orElseThrow();
    Set<String> names = new TreeSet<>();
    for (String path : noted()) {
      Path file = Names.resolve(origin.folder(), path);
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        continue;
      }
      if (path.startsWith(LOGS)) {
        boolean stash = path.equals(LOGS + STASH);
        for (String commit : commits(file, stash)) {
          if (Git.in(project).variable("GIT_ALLOW_PROTOCOL", "").commit(commit).isEmpty()) {
            names.add((stash ? "stash " : "commit ") + commit.substring(0, 10));
          }
        }
      } else if (!Stat.sameContent(file, Names.resolve(project, path))) {
        names.add(origin.shown(path));
      }
    }
    return List.copyOf(names);
  }

  /** Where a ref is now or, with {@code all}, has ever been. */
  private static List<String> commits(Path reflog, boolean all) throws IOException {
    List<String> commits =
        Names.decode(Files.readAllBytes(reflog))
            .lines()
            .map(ENTRY::matcher)
            .filter(Matcher::lookingAt)
            .map(entry -> entry.group(1))
            .toList();
    return all || commits.isEmpty() ? commits : List.of(commits.getLast());
  }

  private List<String> noted() throws IOException {
    return Files.exists(noteFile()) ? Disk.readJson(noteFile(), Note.class).paths : List.of();
  }

  private Path mark() {
    return run.handwork().resolve("paused");
  }

  private Path noteFile() {
    return run.handwork().resolve("paths.json");
  }
}
