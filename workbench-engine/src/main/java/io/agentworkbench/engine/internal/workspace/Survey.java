package io.agentworkbench.engine.internal.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.collect.Lists;
import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The first walk through a tree, which reads its ignore rules as they are now. */
final class Survey {
  private static final int MOST_FILES_WITHOUT_GIT = 20_000;
  private static final long MOST_BYTES_WITHOUT_GIT = 512L << 20;

  private static final String ALWAYS = String.join("\n", ByProducts.ALWAYS_IGNORED) + "\n";

  private final Path root;
  private final String prefix;
  private final boolean limited;
  private final Outputs outputs;
  private final IgnoreRules rules;
  private final List<String> files = new ArrayList<>();
  private final List<String> folders = new ArrayList<>();
  private final List<String> ignored = new ArrayList<>();
  private final Set<String> links = new HashSet<>();
  private final Map<Repository, Map<String, String>> repositories = new LinkedHashMap<>();
  private long bytes;

  /**
   * Outside a repository, a folder that is too large to copy is refused as soon as that is clear.
   */
  Survey(Path root, Optional<Repository> repository, Outputs outputs) throws IOException {
    this.root = root;
    this.outputs = outputs;
    prefix = repository.map(found -> found.prefixOf(root)).orElse("");
    limited = repository.isEmpty();
    Map<String, String> settings = limited ? Map.of() : repository.get().settings();
    boolean ignoreCase =
        settings.getOrDefault("core.ignorecase", "").matches("(?i)true|yes|on|0*[1-9]\\d*");
    rules = new IgnoreRules(new HashMap<>(), new HashMap<>(), new HashSet<>(), ignoreCase);
    if (repository.isPresent()) {
      read(repository.get(), settings, "");
      for (String folder = prefix; !folder.isEmpty(); ) {
        folder = Names.parent(folder.substring(0, folder.length() - 1));
        readIgnoreFile(Names.resolve(repository.get().top(), folder), folder);
      }
    }
    rules.repositories().putIfAbsent("", ALWAYS);
    readIgnoreFile(root, prefix);
    walk(root, prefix, rules.above(prefix), false);
  }

  IgnoreRules rules() {
    return rules;
  }

  /** The folders that are not ignored, each after the one that holds it. */
  List<String> folders() {
    return folders;
  }

  /** The ignored files and folders, without what is in those folders. */
  List<String> ignored() {
    return ignored;
  }

  /** Whether one of its {@link #files} is a link. */
  boolean isLink(String path) {
    return links.contains(path);
  }

  /** The repository, and those nested in it, each with its settings. */
  Map<Repository, Map<String, String>> repositories() {
    return repositories;
  }

  /** The files and links that are not ignored. Like all its paths, they start at the top. */
  List<String> files() {
    return files;
  }

  private void walk(Path folder, String name, List<IgnoreRule> outer, boolean onlyTracked)
      throws IOException {
    Disk.checkInterrupt();
    folders.add(name);
    Optional<Repository> nested = folder.equals(root) ? Optional.empty() : Repository.at(folder);
    if (nested.isPresent()) {
      read(nested.get(), nested.get().settings(), name);
    }
    List<IgnoreRule> current = rules.inside(name, outer);
    for (Path entry : Disk.list(folder)) {
      String path = name + Names.of(entry.getFileName());
      BasicFileAttributes stat = Tracker.isGitFolder(entry) ? null : Stat.basic(entry);
      boolean tracked = rules.tracked().contains(path);
      if (stat != null && stat.isDirectory()) {
        readIgnoreFile(entry, path + "/");
        boolean skipped = !tracked && (onlyTracked || rules.ignoresFolder(path, current));
        if ((skipped && !rules.tracked().contains(path + "/"))
            || outputs.holdsAllBelow(path.substring(prefix.length()))) {
          ignored.add(path);
        } else {
          walk(entry, path + "/", current, skipped);
        }
      } else if (stat != null && (stat.isRegularFile() || stat.isSymbolicLink())) {
        if (!tracked && (onlyTracked || IgnoreRule.ignores(current, path, false))) {
          ignored.add(path);
        } else {
          count(path, stat);
        }
      }
    }
  }

  private void count(String path, BasicFileAttributes stat) {
    files.add(path);
    if (stat.isSymbolicLink()) {
      links.add(path);
    }
    bytes += stat.size();
    if (limited && (files.size() > MOST_FILES_WITHOUT_GIT || bytes > MOST_BYTES_WITHOUT_GIT)) {
      throw new WorkbenchException(
          "The workspace "
              + root
              + " is not in a git repository, and holds more than 20,000 files or 512 MiB, which"
              + " is too much to copy before the run. Choose a smaller folder, list what does not"
              + " matter in a .gitignore there, or make it a repository and commit.");
    }
  }

  private void read(Repository repository, Map<String, String> settings, String name)
      throws IOException {
    repositories.put(repository, settings);
    StringBuilder excludes = new StringBuilder(ALWAYS);
    for (Path file : repository.excludeFiles(settings)) {
      if (Files.isRegularFile(file) && Files.isReadable(file)) {
        excludes.append(Names.decode(Files.readAllBytes(file)).replaceFirst("^\uFEFF", ""));
        excludes.append('\n');
      }
    }
    rules.repositories().put(name, excludes.toString());
    List<String> listing = Lists.newArrayList("ls-files", "-z", "-c", "-i", "--exclude-standard");
    ByProducts.ALWAYS_IGNORED.forEach(pattern -> listing.add("--exclude=" + pattern));
    // In a partial clone it could fetch, by a command that an agent's nested repository names.
    Git git = repository.git().variable("GIT_ALLOW_PROTOCOL", "");
    for (String path : git.fields(listing.toArray(String[]::new))) {
      rules.tracked().add(name + path);
      for (String folder = Names.parent(path); !folder.isEmpty(); ) {
        rules.tracked().add(name + folder);
        folder = Names.parent(folder.substring(0, folder.length() - 1));
      }
    }
  }

  private void readIgnoreFile(Path folder, String name) throws IOException {
    Path file = folder.resolve(".gitignore");
    if (Files.isRegularFile(file, NOFOLLOW_LINKS) && Files.isReadable(file)) {
      rules.files().put(name, Names.decode(Files.readAllBytes(file)));
    }
  }
}
