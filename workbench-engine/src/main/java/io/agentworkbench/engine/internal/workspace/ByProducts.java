package io.agentworkbench.engine.internal.workspace;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Knows by their names the files that systems, editors and builds write, and nobody would miss. */
final class ByProducts {
  /** What is ignored in every tree, unless git tracks it. */
  static final List<String> ALWAYS_IGNORED = List.of(".DS_Store", "Thumbs.db", ".*.sw[nop]");

  private static final Pattern FILES =
      Pattern.compile(
          "\\.DS_Store|\\._.*|Thumbs\\.db|desktop\\.ini|\\.directory|\\..*\\.sw[a-p]|.*~|\\.#.*|#.*#"
              + "|\\.coverage.*|(coverage|junit)\\.\\w+|lcov\\.info|\\.\\w*cache|\\.project|\\.classpath|tags"
              + "|.*\\.(iml|log|pid|tmp|cache|tsbuildinfo|py[co]|class|o|obj|a|so|dylib|gcda|gcno)");

  private static final Pattern FOLDERS =
      Pattern.compile(
          "target|[._]?build|dist|out|bin|obj|DerivedData|cmake-build-.*|coverage|htmlcov|test-results"
              + "|playwright-report|__pycache__|\\.?te?mp|logs?|(\\..*)?cache|\\.(gradle|kotlin|next|nuxt"
              + "|output|turbo|svelte-kit|angular|expo|tox|nox|hypothesis|nyc_output|terraform|direnv"
              + "|idea|vscode|vs|settings|history|metals|bloop|bsp|worktrees)");

  private ByProducts() {}

  /** For a file that git ignores. */
  static boolean isFile(String path) {
    return FILES.matcher(path.substring(Names.parent(path).length())).matches();
  }

  /** For a folder that git ignores. */
  static boolean isFolder(Path top, String path) {
    return FOLDERS.matcher(path.substring(Names.parent(path).length())).matches()
        || Supplies.isNeeded(top, path)
        || Files.exists(Names.resolve(top, path).resolve("CACHEDIR.TAG"));
  }
}
