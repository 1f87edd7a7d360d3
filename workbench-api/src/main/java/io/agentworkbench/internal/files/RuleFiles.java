package io.agentworkbench.internal.files;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Where a project keeps its rules for agents. */
public final class RuleFiles {
  /** The files whose rules hold for the folder that they are in. */
  public static final List<String> NAMES = List.of("AGENTS.md", "CLAUDE.md");

  /** The files elsewhere whose rules hold for the whole project. */
  public static final List<String> HIDDEN = List.of(".agents/AGENTS.md", ".claude/CLAUDE.md");

  private static final int MOST_FOLDERS = 200;

  private RuleFiles() {}

  /**
   * The root's rule files, and those on the way to these {@link PathPatterns}. It lists no folder,
   * so it takes as long in a large project as in a small one.
   */
  public static List<String> along(Path root, List<String> patterns) {
    Set<String> folders = new LinkedHashSet<>(List.of(""));
    for (String pattern : patterns) {
      String path = pattern.replaceFirst("^\\./", "").replaceFirst("(?s)/?[^/]*[*?].*|/$", "");
      if (!path.startsWith("!") && ConfinedPaths.isPlain(path) && folders.size() < MOST_FOLDERS) {
        for (int end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) {
          folders.add(path.substring(0, end + 1));
        }
        folders.add(path + "/");
      }
    }
    List<String> places = new ArrayList<>(HIDDEN);
    folders.forEach(folder -> NAMES.forEach(name -> places.add(folder + name)));
    places.removeIf(path -> !isFile(root, path));
    return places;
  }

  private static boolean isFile(Path root, String path) {
    try {
      return Files.isRegularFile(root.resolve(path));
    } catch (InvalidPathException noSuchName) {
      return false;
    }
  }
}
