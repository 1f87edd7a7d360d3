package io.agentworkbench.templates.develop.internal.walkthrough;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.ActionContext;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.blocks.internal.Git;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A repository's files, with what a change has taken out of them: a walkthrough may well speak of
 * that. A name counts as there if any of them holds it, as they do each library symbol in use.
 */
public final class Sources {
  private static final int MOST_BYTES = 4 << 20;
  private static final Pattern NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\p{M}\\p{N}_$]*");

  private final Path root;

  /** By path, the changed files first. The others have no patch. */
  private final Map<String, String> patches = new LinkedHashMap<>();

  /** What is to be looked up, in the change since this tree. */
  public record Order(String tree, Mentions mentions) {}

  Sources(Path root, List<FileChange> changes, List<String> paths) {
    this.root = root;
    changes.forEach(change -> patches.put(change.path(), change.patch()));
    paths.forEach(path -> patches.putIfAbsent(path, ""));
    // The task's documents quote the walkthrough.
    patches.keySet().removeIf(path -> path.startsWith(Workspace.DOCUMENTS + "/"));
  }

  /** A sentence for each mention that the workspace does not bear out. */
  public static List<String> unfounded(Order order, ActionContext context)
      throws IOException, InterruptedException {
    return new Sources(
            context.workspace().root(),
            context.workspace().changesSince(order.tree()),
            Git.paths(context, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
        .unfounded(order.mentions());
  }

  List<String> unfounded(Mentions mentions) throws IOException {
    // Each doubt is dispelled by any of its words.
    Map<String, List<String>> doubts = new LinkedHashMap<>();
    for (Mentions.File file : mentions.files()) {
      if (matching(file.path()).isEmpty() && !onDisk(file.path())) {
        doubt(file).ifPresent(words -> doubts.put("There is no file " + file.path() + ".", words));
      }
    }
    for (Mentions.Call call : mentions.calls()) {
      if (call.owner().isEmpty() || hasModule(call.owner())) {
        doubts.put("No file has " + call.text() + ".", List.of(call.name()));
      }
    }
    for (Iterator<String> paths = patches.keySet().iterator();
        paths.hasNext() && !doubts.isEmpty(); ) {
      String text = text(paths.next());
      doubts.values().removeIf(words -> words.stream().anyMatch(word -> holds(text, word)));
    }
    List<String> problems = new ArrayList<>(doubts.keySet());
    for (Handoff.Symbol symbol : mentions.symbols()) {
      problem(symbol).ifPresent(problems::add);
    }
    return problems.stream().distinct().toList();
  }

  /** The code names a file that it imports or makes, and the package of a library's. */
  private Optional<List<String>> doubt(Mentions.File file) {
    String[] names = file.path().split("/", -1);
    boolean ownFolder = names.length > 1 && onDisk(names[0]);
    if (!file.source()) {
      return ownFolder ? Optional.of(List.of(names[names.length - 1])) : Optional.empty();
    }
    return Optional.of(
        ownFolder || names.length == 1
            ? List.of(file.path())
            : List.of(
                file.path(),
                names[0] + "." + names[1].replaceFirst("\\..*", ""),
                "import " + names[0],
                "from " + names[0]));
  }

  private Optional<String> problem(Handoff.Symbol symbol) throws IOException {
    String path = symbol.file().strip().replaceAll("^`?(\\./)?|((:|#L)\\d[-L\\d:]*)?`?$", "");
    List<String> files = matching(path);
    if (files.isEmpty()) {
      return Optional.of("There is no file " + path + ".");
    }
    Optional<String> name =
        NAME.matcher(symbol.name().replaceFirst("(?s)(?<=\\w)[(<\\[].*", ""))
            .results()
            .map(MatchResult::group)
            .reduce((earlier, later) -> later);
    for (String file : files) {
      if (name.isEmpty() || holds(file + "\n" + text(file), name.get())) {
        return Optional.empty();
      }
    }
    return Optional.of(path + " has no " + symbol.name() + ".");
  }

  /** The paths that a shortened one may stand for. */
  private List<String> matching(String cited) {
    List<String> names = List.of(cited.split("/", -1));
    String name = names.getLast();
    return patches.keySet().stream()
        .filter(path -> !name.isEmpty() && path.endsWith(name))
        .filter(
            path ->
                (path.endsWith(cited) && !isWord(path, path.length() - cited.length() - 1))
                    || hasInOrder(path, names))
        .toList();
  }

  private static boolean hasInOrder(String path, List<String> names) {
    int found = 0;
    for (String name : path.split("/", -1)) {
      found += found < names.size() && name.equals(names.get(found)) ? 1 : 0;
    }
    return found == names.size();
  }

  private boolean hasModule(String owner) {
    return patches.keySet().stream().anyMatch(path -> ("/" + path).contains("/" + owner + "."));
  }

  /** Also what git ignores, and what lies in a submodule or behind a link. */
  private boolean onDisk(String path) {
    return ConfinedPaths.isPlain(path) && Files.exists(root.resolve(path));
  }

  private String text(String path) throws IOException {
    String patch = patches.getOrDefault(path, "");
    Optional<Path> file = ConfinedPaths.existing(root, path).filter(Files::isReadable);
    if (file.isEmpty()) {
      return patch;
    }
    try (InputStream in = Files.newInputStream(file.get())) {
      // Without its zero bytes, the ASCII in a UTF-16 file reads the same.
      return patch + "\n" + new String(in.readNBytes(MOST_BYTES), UTF_8).replace("\0", "");
    }
  }

  private static boolean holds(String text, String word) {
    for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      if (!isWord(text, at - 1) && !isWord(text, at + word.length())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isWord(String text, int at) {
    return at >= 0
        && at < text.length()
        && text.charAt(at) < 128
        && Character.isLetterOrDigit(text.charAt(at));
  }
}
