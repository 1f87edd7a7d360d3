package io.agentworkbench.agents.internal;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * While a command runs, Codex's sandbox on Linux puts an empty entry in the place of each protected
 * name that the workspace lacks. If it is interrupted then, they stay, and would pass for the
 * agent's work.
 */
record CodexMountPoints(List<Path> absent) {
  static CodexMountPoints in(Path workspace) {
    return new CodexMountPoints(
        Stream.of(".git", ".codex", ".agents", ".aws")
            .map(workspace::resolve)
            .filter(path -> Files.notExists(path, LinkOption.NOFOLLOW_LINKS))
            .toList());
  }

  /** Removes those that have appeared and are empty. */
  void remove() {
    for (Path path : absent) {
      File entry = path.toFile();
      // Deleting fails for a folder with anything in it.
      if (!Files.isSymbolicLink(path) && (entry.isDirectory() || entry.length() == 0)) {
        entry.delete();
      }
    }
  }
}
