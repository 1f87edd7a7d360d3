package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds the uncommitted work in a repository, and copies it to a backup folder. */
final class Uncommitted {
  private static final long LARGE = 8 << 20;
  private static final List<String> STAGES =
      List.of("staged/", "conflicts/base/", "conflicts/ours/", "conflicts/theirs/");

  final SortedSet<String> modified = new TreeSet<>();
  final SortedSet<String> untracked = new TreeSet<>();
  final SortedSet<String> copied = new TreeSet<>();
  final SortedSet<String> deleted = new TreeSet<>();

  private final Path top;
  private final Path backup;
  private final Predicate<String> wanted;
  private Predicate<String> stored = path -> false;
  private final List<Path> unsynced = new ArrayList<>();

  /** All paths start at {@code top}. Of the files in the tree, only the wanted ones are copied. */
  Uncommitted(Path top, Path backup, Predicate<String> wanted) {
    this.top = top;
    this.backup = backup;
    this.wanted = wanted;
  }

  /** Says which files the run's first tree is about to hold, so that large ones are stored once. */
  Uncommitted besides(Predicate<String> inTree) {
    stored = inTree;
    return this;
  }

  /** Copies the repository's uncommitted work or, without one, these files. */
  void copy(Optional<Repository> repository, Collection<String> files) throws IOException {
    Files.createDirectories(backup);
    if (repository.isPresent()) {
      copy(repository.get(), "", false);
    } else {
      for (String path : files) {
        copyFile(path);
      }
    }
    Disk.syncAll(unsynced);
  }

  /**
   * Copies those of these files that git ignores. Its status leaves them out, and no commit has
   * them.
   */
  void copyIgnored(Repository repository, Collection<String> files) throws IOException {
    Set<String> ignored =
        Set.copyOf(
            repository
                .git()
                .fields(
                    "ls-files",
                    "-z",
                    "--others",
                    "--ignored",
                    "--exclude-standard",
                    "--directory"));
    for (String path : files) {
      if (ignored.contains(path)
          || ignored.stream().anyMatch(entry -> entry.endsWith("/") && path.startsWith(entry))) {
        copyFile(path);
      }
    }
    Disk.syncAll(unsynced);
  }

  private void copyFile(String path) throws IOException {
    if (!wanted.test(path)) {
      return;
    }
    Disk.checkInterrupt();
    Path file = Names.resolve(top, path);
    Stat stat = Swap.obstacle(top, path).isPresent() ? null : Stat.of(file);
    if (stat == null) {
      deleted.add(path);
    } else if (stat.size() > LARGE && stored.test(path) && Files.isReadable(file)) {
      copied.add(path);
    } else if (stat.isFile() || stat.isLink()) {
      Path copy = Names.resolve(backup.resolve("files"), path);
      try {
        Disk.copy(file, copy);
      } catch (NoSuchFileException e) {
        return;
      } catch (AccessDeniedException e) {
        throw new IOException(
            file + " is not committed and cannot be copied. Make it readable, or ignore it.", e);
      }
      unsynced.add(copy);
      copied.add(path);
    }
  }

  /** To the repository around it, every file of one that is no submodule is {@code foreign}. */
  private void copy(Repository repository, String prefix, boolean foreign) throws IOException {
    Path scratch = Files.createTempDirectory(backup, "index");
    Path index = scratch.resolve("index");
    copyIndex(repository, prefix, index);
    Git git = withoutFilters(repository.git()).withoutHooks().variable("GIT_INDEX_FILE", index);

    Map<String, List<Integer>> stages = new HashMap<>();
    Map<String, Optional<Repository>> submodules = new TreeMap<>();
    List<String> hidden = new ArrayList<>();
    // Each entry is "tag mode id stage<TAB>path".
    for (String entry : git.fields("ls-files", "-z", "-v", "--stage")) {
      int tab = entry.indexOf('\t');
      String path = entry.substring(tab + 1);
      char tag = entry.charAt(0);
      if (entry.startsWith("160000", 2)) {
        submodules.put(path, Repository.at(Names.resolve(repository.top(), path)));
      } else if (entry.charAt(tab - 1) != '0') {
        stages.computeIfAbsent(path, p -> new ArrayList<>()).add(entry.charAt(tab - 1) - '0');
      } else if (tag != 'H' && Disk.exists(Names.resolve(repository.top(), path))) {
        hidden.add(path);
      }
      if (foreign) {
        untracked.add(prefix + path);
        copyFile(prefix + path);
      }
    }
    git.onPaths(hidden, "update-index", "--no-assume-unchanged", "-z", "--stdin");
    git.onPaths(hidden, "update-index", "--no-skip-worktree", "-z", "--stdin");
    // Git does not look into the folder of a submodule that is not checked out.
    Set<String> absent = Maps.filterValues(submodules, Optional::isEmpty).keySet();
    git.onPaths(absent, "update-index", "--force-remove", "-z", "--stdin");

    for (String entry :
        git.fields(
            "status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=dirty")) {
      String path = entry.substring(3);
      if (absent.contains(path) && entry.startsWith("D")) {
        continue;
      } else if (path.endsWith("/")) {
        copyNested(Repository.at(Names.resolve(repository.top(), path)), prefix + path, true);
        continue;
      }
      (foreign || entry.startsWith("??") ? untracked : modified).add(prefix + path);
      copyFile(prefix + path);
      boolean onlyInIndex = "AMT".indexOf(entry.charAt(0)) >= 0 && entry.charAt(1) != ' ';
      if (onlyInIndex && !submodules.containsKey(path)) {
        stages.putIfAbsent(path, List.of(0));
      }
    }
    copyStages(git, prefix, stages);
    Disk.delete(scratch);
    for (Map.Entry<String, Optional<Repository>> submodule : submodules.entrySet()) {
      copyNested(submodule.getValue(), prefix + submodule.getKey() + "/", foreign);
    }
  }

  private void copyNested(Optional<Repository> nested, String prefix, boolean foreign)
      throws IOException {
    if (nested.isPresent()) {
      copy(nested.get(), prefix, foreign);
    }
  }

  /** Git gets a copy to work on, so that the user's index stays as it is. */
  private void copyIndex(Repository repository, String prefix, Path working) throws IOException {
    Path folder = prefix.isEmpty() ? backup : Names.resolve(backup.resolve("nested"), prefix);
    for (Path file : Disk.list(repository.gitFolder())) {
      String name = file.getFileName().toString();
      if (name.equals("index") || name.startsWith("sharedindex.")) {
        Disk.copy(file.toRealPath(), folder.resolve(name));
        unsynced.add(folder.resolve(name));
      }
    }
    if (Files.exists(folder.resolve("index"))) {
      Disk.copy(folder.resolve("index"), working);
    }
  }

  /** An index only names its content, which git may prune once that index is replaced. */
  private void copyStages(Git git, String prefix, Map<String, List<Integer>> stages)
      throws IOException {
    for (int stage = 0; stage < STAGES.size(); stage++) {
      Integer current = stage;
      List<String> paths =
          stages.keySet().stream()
              .filter(p -> stages.getOrDefault(p, List.of()).contains(current))
              .toList();
      String into = backup + "/" + STAGES.get(stage) + prefix;
      List<String> arguments =
          new ArrayList<>(List.of("checkout-index", "-f", "-z", "--prefix=" + into, "--stdin"));
      if (stage > 0) {
        arguments.add(1, "--stage=" + stage);
      }
      git.onPaths(paths, arguments.toArray(String[]::new));
      for (String path : paths) {
        unsynced.add(Names.resolve(backup, STAGES.get(stage) + prefix + path));
      }
    }
  }

  /** At worst a filtered file then passes for modified, and is copied needlessly. */
  private static Git withoutFilters(Git git) throws IOException {
    Git plain = git;
    for (String name : git.fields("config", "-z", "--list", "--name-only")) {
      if (name.matches("filter\\.[^=]*\\.(clean|smudge|process|required)")) {
        plain = plain.setting(name, name.endsWith(".required") ? "false" : "");
      }
    }
    return plain;
  }
}
