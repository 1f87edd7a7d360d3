package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One working tree of a user's git repository.
 *
 * @param gitFolder holds its HEAD and index
 * @param commonFolder holds what linked worktrees share: objects, refs, configuration and hooks
 */
record Repository(Path top, Path gitFolder, Path commonFolder) {
  /** Where HEAD points. Both are empty if git cannot read the repository any more. */
  record Head(Optional<String> branch, Optional<String> commit) {}

  /** The folders whose own {@code .git} git has accepted, each with its configuration file then. */
  private static final Cache<Path, Stat> ACCEPTED =
      CacheBuilder.newBuilder().maximumSize(256).build();

  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");
  private static final long LARGEST_REFS = 1 << 20;

  /** The repository whose working tree holds this folder, unless it ignores the folder. */
  static Optional<Repository> around(Path folder) throws IOException {
    Repository found;
    try {
      found = discover(folder);
    } catch (Git.Refusal e) {
      if (String.valueOf(e.getMessage()).contains("not a git repository (or any")) {
        return Optional.empty();
      }
      throw e;
    }
    return found.counts(folder) ? Optional.of(found) : Optional.empty();
  }

  /** The submodule or nested repository at exactly this folder. */
  static Optional<Repository> at(Path folder) throws IOException {
    // The second test fails for a name that the JVM's locale cannot pass to a process.
    if (!Disk.exists(folder.resolve(".git")) || !folder.toFile().isDirectory()) {
      return Optional.empty();
    }
    try {
      return Optional.of(discover(folder)).filter(found -> found.top.equals(folder));
    } catch (Git.Refusal e) {
      return Optional.empty();
    }
  }

  private static Repository discover(Path folder) throws IOException {
    Path own = folder.resolve(".git");
    Repository plain = new Repository(folder, own, own);
    long now = System.currentTimeMillis();
    Stat config =
        Disk.isFolder(own)
                && Disk.isFolder(own.resolve("objects"))
                && Disk.isFolder(own.resolve("refs"))
                && !Disk.exists(own.resolve("commondir"))
                && !Disk.exists(own.resolve("config.worktree"))
                && plain.readHead().isPresent()
            ? Stat.of(own.resolve("config"))
            : null;
    if (config != null && config.equals(ACCEPTED.getIfPresent(folder))) {
      return plain;
    }
    Repository found = ask(folder);
    if (config != null && config.isFile() && config.settledAt(now) && found.equals(plain)) {
      ACCEPTED.put(folder, config);
    }
    return found;
  }

  private static Repository ask(Path folder) throws IOException {
    Git git = Git.in(folder);
    String[] questions = {"--show-toplevel", "--git-dir", "--git-common-dir"};
    List<String> answers =
        git.text("rev-parse", questions[0], questions[1], questions[2]).lines().toList();
    Path[] paths = new Path[questions.length];
    for (int i = 0; i < paths.length; i++) {
      // There are more lines than questions if a folder has a line break in its name.
      boolean clear = answers.size() == paths.length;
      paths[i] = locate(folder, clear ? answers.get(i) : git.text("rev-parse", questions[i]));
    }
    return new Repository(paths[0], paths[1], paths[2]);
  }

  private static Path locate(Path folder, String path) throws IOException {
    return Disk.real(
        path.startsWith("/")
            ? Names.resolve(Path.of("/"), path.substring(1))
            : Names.resolve(folder, path));
  }

  Git git() {
    return Git.in(top)
        .variable("GIT_DIR", gitFolder)
        // Or a file "commondir" that an agent has left would name the settings, and so what git
        // runs.
        .variable("GIT_COMMON_DIR", commonFolder)
        .variable("GIT_WORK_TREE", top);
  }

  /** Whether this real path is in the working tree, and not ignored. */
  boolean counts(Path path) throws IOException {
    return path.equals(top)
        || (path.startsWith(top)
            && !path.startsWith(gitFolder)
            && git().ask("check-ignore", "--quiet", "--", path.toString()).isEmpty());
  }

  /** The way from the top to a folder: empty, or ending with a slash. */
  String prefixOf(Path folder) {
    return folder.equals(top) ? "" : Names.of(top.relativize(folder)) + "/";
  }

  Head head() throws IOException {
    Optional<Head> read = readHead();
    return read.isPresent() ? read.get() : askHead();
  }

  /** Every snapshot needs it, so the usual case goes without a process. Git judges all others. */
  private Optional<Head> readHead() throws IOException {
    String head = text(gitFolder.resolve("HEAD")).strip();
    if (COMMIT.matcher(head).matches()) {
      return Optional.of(new Head(Optional.empty(), Optional.of(head)));
    }
    if (!head.matches("ref: refs/heads(/\\w[\\w-]*+(\\.(?!lock)[\\w-]++)*+)++")) {
      return Optional.empty();
    }
    String ref = head.substring("ref: ".length());
    Optional<String> commit =
        Disk.exists(commonFolder.resolve(ref))
            ? Optional.of(text(commonFolder.resolve(ref)).strip())
            : text(commonFolder.resolve("packed-refs"))
                .lines()
                .filter(line -> line.endsWith(" " + ref))
                .findFirst()
                .map(line -> line.substring(0, line.indexOf(' ')));
    return commit
        .filter(COMMIT.asMatchPredicate())
        .map(id -> new Head(Optional.of(ref.substring("refs/heads/".length())), Optional.of(id)));
  }

  /** Empty unless it is a small, plain file. */
  private static String text(Path file) throws IOException {
    Stat stat = Stat.of(file);
    try {
      return stat != null && stat.isFile() && stat.size() <= LARGEST_REFS
          ? Files.readString(file, ISO_8859_1)
          : "";
    } catch (NoSuchFileException | AccessDeniedException e) {
      return "";
    }
  }

  private Head askHead() throws IOException {
    Optional<String> both = git().ask("rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--");
    List<String> lines = both.orElse("").lines().toList();
    Optional<String> ref =
        lines.size() > 1 ? Optional.of(lines.get(1)) : git().ask("symbolic-ref", "-q", "HEAD");
    return new Head(
        ref.filter(name -> !name.equals("HEAD")).map(name -> name.replaceFirst("^refs/heads/", "")),
        lines.stream().findFirst());
  }

  /** The folder that {@code core.hooksPath} names, if it is set. */
  Optional<Path> otherHooks() throws IOException {
    Optional<String> named = git().ask("config", "--path", "core.hooksPath");
    return named.isEmpty() ? Optional.empty() : Optional.of(locate(top, named.get()));
  }

  /** The value that counts of each setting. Sections and keys are in lower case. */
  Map<String, String> settings() throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String entry : git().fields("config", "--list", "-z")) {
      List<String> parts = Splitter.on('\n').limit(2).splitToList(entry);
      // This one alone of those that are read has several values, of which each counts.
      settings.merge(
          parts.getFirst(),
          parts.size() == 1 ? "true" : parts.getLast(),
          (earlier, later) ->
              parts.getFirst().equals("submodule.active") ? earlier + '\0' + later : later);
    }
    return settings;
  }

  /** The ignore rules that are not in the tree, weakest first. */
  List<Path> excludeFiles(Map<String, String> known) throws IOException {
    String home = System.getenv().getOrDefault("HOME", "");
    String settings = System.getenv().getOrDefault("XDG_CONFIG_HOME", "");
    String global =
        (known.containsKey("core.excludesfile")
                ? git().ask("config", "--path", "core.excludesFile")
                : Optional.<String>empty())
            .orElse((settings.isEmpty() ? home + "/.config" : settings) + "/git/ignore");
    return List.of(locate(top, global), commonFolder.resolve("info/exclude"));
  }

  /**
   * Adds fingerprints of the configuration and the hooks, under names that start with the prefix.
   */
  void addSettings(String prefix, Optional<Path> otherHooks, Map<String, String> into)
      throws IOException {
    String config = prefix + ".git/config";
    add(config, commonFolder.resolve("config"), into);
    add(config, gitFolder.resolve("config.worktree"), into);
    add(config, top.resolve(".git"), into);
    into.merge(
        config,
        GitSettings.meaning(
            List.of(commonFolder.resolve("config"), gitFolder.resolve("config.worktree")),
            top.resolve(".git")),
        String::concat);
    addHooks(prefix + ".git/hooks/", commonFolder.resolve("hooks"), into);
    if (otherHooks.isPresent()) {
      addHooks(prefix + ".git/hooks/", otherHooks.get(), into);
    }
  }

  private static void addHooks(String prefix, Path folder, Map<String, String> into)
      throws IOException {
    for (Path hook : Disk.list(folder)) {
      String name = Names.of(hook.getFileName());
      if (Disk.isFolder(hook)) {
        addHooks(prefix + name + "/", hook, into);
      } else if (!name.endsWith(".sample")) {
        add(prefix + name, hook, into);
      }
    }
  }

  /** A link is followed here, since git runs or reads what it points to. */
  private static void add(String name, Path file, Map<String, String> into) throws IOException {
    Path real = Files.exists(file) ? file.toRealPath() : file;
    Stat stat = Stat.of(real);
    if (stat != null && !stat.isFolder()) {
      into.merge(name, stat.fingerprint(real), (one, other) -> one + " " + other);
    }
  }
}
