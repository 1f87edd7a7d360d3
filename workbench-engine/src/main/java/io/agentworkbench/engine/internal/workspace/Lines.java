package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The distinct lines of files, whatever their indentation and line endings. */
final class Lines {
  private static final long LARGEST_TEXT = 32 << 20;

  private static final String BINARY = "(binary content ";

  /** A task whose box is ticked is still there. */
  private static final Pattern TICK = Pattern.compile("^((?:[-*+]|#+|\\d+[.)])\\s+)\\[[xX/!~-]]");

  private Lines() {}

  /** The lines of the files that have been added, to which others may have been moved. */
  static Set<String> ofAdded(Path folder, List<ObjectStore.Difference> differences)
      throws IOException {
    Set<String> lines = new HashSet<>();
    for (ObjectStore.Difference difference : differences) {
      if (difference.kind() == FileChange.Kind.ADDED) {
        lines.addAll(of(Names.resolve(folder, difference.path())));
      }
    }
    return lines;
  }

  static boolean isBinary(Set<String> lines) {
    return lines.size() == 1 && lines.iterator().next().startsWith(BINARY);
  }

  /** What is not text is one line that stands for all of it. A missing file has none. */
  static Set<String> of(Path file) throws IOException {
    Stat stat = Stat.of(file);
    if (stat != null && stat.isLink()) {
      return Set.of(Names.of(Files.readSymbolicLink(file)));
    }
    return stat == null || !stat.isFile() ? Set.of() : of(MoreFiles.asByteSource(file));
  }

  /** The lines of a copy of the file at {@code path} that its repository's HEAD does not have. */
  static Set<String> uncommitted(Path copy, Path top, String path) throws IOException {
    Set<String> lines = new LinkedHashSet<>(of(copy));
    lines.removeAll(committed(top, path));
    return lines;
  }

  /**
   * Whether a stretch of a file's uncommitted lines has been taken out, with nothing new in its
   * place. All sets are in the order of their files.
   *
   * @param own those of the lines {@code before} that are not committed
   * @param elsewhere the lines that may have been moved to other files
   */
  static boolean hasRevert(
      Set<String> before,
      Set<String> own,
      Set<String> now,
      Set<String> elsewhere,
      Set<String> committed) {
    Map<String, Integer> places = new HashMap<>();
    List<String> lines = List.copyOf(now);
    lines.forEach(line -> places.put(line, places.size()));
    int above = -1;
    boolean afterOwn = false;
    boolean missing = false;
    // The empty line, which no set has, stands for the end.
    for (String line : Iterables.concat(before, List.of(""))) {
      int place = line.isEmpty() ? lines.size() : places.getOrDefault(line, -1);
      if (place < 0) {
        missing |= own.contains(line) && !elsewhere.contains(line);
        continue;
      }
      if (missing
          && !afterOwn
          && !own.contains(line)
          && above < place
          && committed.containsAll(lines.subList(above + 1, place))) {
        return true;
      }
      above = place;
      afterOwn = own.contains(line);
      missing = false;
    }
    return false;
  }

  /** The lines of the file at {@code path} in its repository's HEAD. */
  static Set<String> committed(Path top, String path) throws IOException {
    String folder = path;
    Optional<Repository> repository = Optional.empty();
    while (repository.isEmpty() && !folder.isEmpty()) {
      folder = Names.parent(folder.substring(0, folder.length() - 1));
      repository = Repository.at(Names.resolve(top, folder));
    }
    // Git has -z since 2.38, so it is asked only for a name that is no line.
    boolean plain = !path.contains("\n") && !path.endsWith("\r");
    byte[] name = Names.encode("HEAD:" + path.substring(folder.length()) + (plain ? "\n" : "\0"));
    try {
      return repository.isEmpty()
          ? Set.of()
          : repository
              .get()
              .git()
              .run(
                  out -> out.write(name),
                  Lines::ofBlob,
                  plain
                      ? new String[] {"cat-file", "--batch"}
                      : new String[] {"cat-file", "--batch", "-z"});
    } catch (Git.Refusal e) {
      if (plain) {
        throw e;
      }
      return Set.of();
    }
  }

  /** The output of cat-file is a line "id type size", and then the content. */
  private static Set<String> ofBlob(Path output) throws IOException {
    ByteSource all = MoreFiles.asByteSource(output);
    String header = requireNonNull(all.asCharSource(ISO_8859_1).readFirstLine());
    return header.matches("\\p{XDigit}+ blob \\d+")
        ? of(all.slice(header.length() + 1, all.size() - header.length() - 2))
        : Set.of();
  }

  private static Set<String> of(ByteSource content) throws IOException {
    String text = content.size() > LARGEST_TEXT ? "\0" : new String(content.read(), UTF_8);
    if (text.contains("\0")) {
      return Set.of("%s%.12s)".formatted(BINARY, content.hash(Hashing.sha256())));
    }
    return text.replaceFirst("^\uFEFF", "")
        .lines()
        .map(line -> TICK.matcher(line.strip()).replaceFirst("$1[ ]"))
        .filter(line -> !line.isEmpty())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
