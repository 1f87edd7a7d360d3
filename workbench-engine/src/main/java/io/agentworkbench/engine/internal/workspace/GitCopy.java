package io.agentworkbench.engine.internal.workspace;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Makes a git folder with a repository's history, HEAD and index, from which nothing leads back to
 * it. A clone would lack the index, name the original as its remote, and share or link its objects.
 */
final class GitCopy {
  /** The settings that say who commits and how files compare. None of them runs anything. */
  private static final Pattern KEPT =
      Pattern.compile(
          "user\\.(name|email)|core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)"
              + "|extensions\\.objectformat|submodule\\..*\\.(url|active)|submodule\\.active");

  // A copy has its original's size and modification time, so with these the index stays good.
  private static final String CONFIG =
      """
      [core]
      repositoryformatversion = 1
      bare = false
      logAllRefUpdates = true
      checkStat = minimal
      trustctime = false
      [gc]
      auto = 0
      [maintenance]
      auto = false
      """;

  private static final Pattern NO_OBJECTS = Pattern.compile("info|tmp_.*|multi-pack-index.*");

  private GitCopy() {}

  /** Copies all the repositories of a tree into its copy. */
  static void makeAll(Survey survey, Path from, Path to, Copier copier) throws IOException {
    for (Map.Entry<Repository, Map<String, String>> repository : survey.repositories().entrySet()) {
      Path place = to.resolve(from.relativize(repository.getKey().top()));
      if (Swap.obstacle(to, Names.of(to.relativize(place.resolve(".git")))).isEmpty()) {
        make(repository.getKey(), repository.getValue(), place, copier);
      }
    }
  }

  static void make(Repository original, Map<String, String> settings, Path top, Copier copier)
      throws IOException {
    Path folder = top.resolve(".git");
    for (String name : List.of("refs/heads", "refs/tags", "hooks", "objects/info")) {
      Files.createDirectories(folder.resolve(name));
    }
    Repository.Head head = original.head();
    write(
        folder.resolve("HEAD"),
        head.branch()
            .map(name -> "ref: refs/heads/" + name)
            .or(head::commit)
            .orElse("ref: refs/heads/main"));
    write(
        folder.resolve("packed-refs"),
        original
            .git()
            .text(
                "for-each-ref",
                "--format=%(objectname) %(refname)",
                "refs/heads",
                "refs/tags",
                "refs/remotes"));
    write(folder.resolve("config"), CONFIG + kept(settings));
    for (Path file : Disk.list(original.gitFolder())) {
      if (file.getFileName().toString().matches("index|sharedindex\\..*")) {
        Disk.copy(file.toRealPath(), folder.resolve(file.getFileName()));
      }
    }
    for (String name : List.of("shallow", "info/exclude", "info/attributes")) {
      if (Files.isRegularFile(original.commonFolder().resolve(name))) {
        Disk.copy(original.commonFolder().resolve(name).toRealPath(), folder.resolve(name));
      }
    }
    // Last, so that all which the refs name is there. A repack meanwhile moves objects to new
    // files.
    for (int tries = 3; tries > 0; tries--) {
      objects(
          original.commonFolder().resolve("objects"),
          folder.resolve("objects"),
          copier,
          new HashSet<>());
      if (copier.await()) {
        break;
      }
    }
  }

  private static void objects(Path from, Path to, Copier copier, Set<Path> seen)
      throws IOException {
    if (!Files.isDirectory(from) || !seen.add(from.toRealPath())) {
      return;
    }
    copier.all(
        from.toRealPath(),
        to,
        path -> !NO_OBJECTS.matcher(String.valueOf(path.getFileName())).matches(),
        (original, copy) -> {});
    Path borrowed = from.resolve("info/alternates");
    for (String line : Files.exists(borrowed) ? Files.readAllLines(borrowed) : List.<String>of()) {
      objects(from.resolve(line), to, copier, seen);
    }
  }

  private static String kept(Map<String, String> settings) {
    StringBuilder text = new StringBuilder();
    Maps.filterKeys(settings, name -> KEPT.matcher(name).matches())
        .forEach(
            (name, values) -> {
              int first = name.indexOf('.');
              int last = name.lastIndexOf('.');
              for (String value : Splitter.on('\0').split(values)) {
                text.append(
                    "[%s%s]\n%s = %s\n"
                        .formatted(
                            name.substring(0, first),
                            first == last ? "" : " " + quoted(name.substring(first + 1, last)),
                            name.substring(last + 1),
                            quoted(value)));
              }
            });
    return text.toString();
  }

  private static String quoted(String text) {
    return '"' + text.replaceAll("[\\\\\"]", "\\\\$0").replace("\n", "\\n") + '"';
  }

  private static void write(Path file, String text) throws IOException {
    if (!text.isEmpty()) {
      Files.write(file, Names.encode(text + "\n"));
    }
  }
}
