package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a change of what git's configuration says from one that an editor or a sandbox makes on the
 * side.
 */
final class GitSettings {
  /**
   * Notes of VS Code's, and what git itself sets when it adds a worktree with relative paths. None
   * runs anything.
   */
  private static final Pattern INCIDENTAL =
      Pattern.compile(
          "branch\\..*\\.(vscode-merge-base|github-pr-[a-z-]+)|worktree\\.userelativepaths|extensions\\.relativeworktrees|core\\.repositoryformatversion");

  private static final String SEPARATOR = " says ";
  private static final long LARGEST = 4 << 20;

  /** By the hash of a file, as asking git for each snapshot would be slow. */
  private static final Cache<String, String> KNOWN =
      CacheBuilder.newBuilder().maximumSize(256).build();

  private GitSettings() {}

  /**
   * What goes after the fingerprint of these files.
   *
   * @param link a linked worktree's {@code .git} file, which is no configuration but chooses one
   */
  static String meaning(List<Path> files, Path link) throws IOException {
    StringBuilder all = new StringBuilder();
    for (Path file : files) {
      Stat stat = Files.exists(file) ? Stat.of(file.toRealPath()) : null;
      if (stat != null && stat.size() > 0) {
        all.append(
            stat.isFile() && stat.size() <= LARGEST && Files.isReadable(file)
                ? stat.mode() + entries(Files.readAllBytes(file))
                : stat);
      }
      all.append('\0');
    }
    Stat stat = Files.exists(link) ? Stat.of(link.toRealPath()) : null;
    all.append(stat == null || stat.isFolder() ? "" : stat.fingerprint(link.toRealPath()));
    return SEPARATOR + Disk.hash(all.toString().getBytes(UTF_8));
  }

  /** Fingerprints that release 0.1.0 stored have no meaning, and are compared as they were then. */
  static boolean same(@Nullable String one, @Nullable String other) {
    if (one == null || other == null || one.equals(other)) {
      return Objects.equals(one, other);
    }
    List<String> a = Splitter.on(SEPARATOR).splitToList(one);
    List<String> b = Splitter.on(SEPARATOR).splitToList(other);
    int part = Math.min(a.size(), b.size()) - 1;
    return a.get(part).equals(b.get(part));
  }

  private static String entries(byte[] content) throws IOException {
    String hash = Disk.hash(content);
    String entries = KNOWN.getIfPresent(hash);
    if (entries == null) {
      try {
        // Away from the repository, whose configuration git may no longer be able to read.
        String listed =
            Git.in(Path.of("/"))
                .run(
                    out -> out.write(content),
                    output -> new String(Files.readAllBytes(output), ISO_8859_1),
                    "config",
                    "--file",
                    "-",
                    "--no-includes",
                    "--list",
                    "-z");
        entries =
            Disk.hash(
                Splitter.on('\0')
                    .splitToStream(listed)
                    .filter(
                        entry ->
                            !INCIDENTAL
                                .matcher(Splitter.on('\n').splitToList(entry).getFirst())
                                .matches())
                    .collect(joining("\0"))
                    .getBytes(ISO_8859_1));
      } catch (Git.Refusal unreadable) {
        entries = hash;
      }
      KNOWN.put(hash, entries);
    }
    return entries;
  }
}
