package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Lists;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The ignored files that a build or an agent needs, which a checkout gets copies of. */
final class Supplies {
  private static final Pattern NEEDED =
      Pattern.compile(
          "(.*/)?(node_modules|bower_components|\\.yarn|\\.pnp\\.[a-z.]+|\\.npmrc|vendor|\\.bundle|Pods"
              + "|deps|\\.dart_tool|__pypackages__|[^/]+\\.egg-info|\\.mvn|gradle-wrapper\\.jar"
              + "|local\\.properties|[^/]+\\.lock|package-lock\\.json|pnpm-lock\\.yaml"
              + "|\\.env([._-][^/]*)?|\\.envrc|[^/]+\\.env|\\.(tool-versions|python-version|nvmrc)"
              + "|\\.agents|\\.claude|\\.codex|\\.pi|\\.mcp\\.json|(AGENTS|CLAUDE)(\\.local)?\\.md)(/.*)?",
          Pattern.DOTALL);

  private final Path from;
  private final Path to;
  private final Copier copier;
  private final Relocation relocation;
  private final List<IgnoreRule> included;

  Supplies(Path from, Path to, Copier copier) throws IOException {
    this.from = from;
    this.to = to;
    this.copier = copier;
    relocation = new Relocation(from, to);
    Path list = from.resolve(".worktreeinclude");
    included =
        Files.isRegularFile(list)
            ? IgnoreRule.parse("", Names.decode(Files.readAllBytes(list)), false)
            : List.of();
  }

  /** Whether an ignored file or folder holds dependencies or settings. */
  static boolean isNeeded(Path top, String path) {
    return NEEDED.matcher(path).matches() || isPython(Names.resolve(top, path));
  }

  static boolean isPython(Path folder) {
    return Files.exists(folder.resolve("pyvenv.cfg")) || Files.exists(folder.resolve("conda-meta"));
  }

  static boolean isNoGitLink(Path entry) {
    return !Tracker.isGitFolder(entry) || Disk.isFolder(entry);
  }

  /** The same, but large folders become overlays where they can. */
  void copy(List<String> ignored, Optional<Overlays> overlays) throws IOException {
    for (String path : ignored) {
      if (overlays.isEmpty() || isBlocked(path) || !overlays.get().add(from, to, path)) {
        copy(List.of(path));
      }
    }
  }

  /** A link of the tree's own would lead the copies elsewhere. */
  private boolean isBlocked(String path) {
    Path copy = Names.resolve(to, path);
    return Swap.obstacle(to, path).isPresent()
        || (Disk.exists(copy)
            && !Disk.isFolder(copy)
            && Files.isDirectory(Names.resolve(from, path)));
  }

  /** Copies what is needed of these ignored files and folders. */
  void copy(List<String> ignored) throws IOException {
    for (String path : ignored) {
      Path entry = Names.resolve(from, path);
      if (isNeeded(from, path) || isIncluded(path, Files.isDirectory(entry))) {
        // Through a link to a shared folder or file, the original could be written.
        boolean shared = Files.exists(entry) && !ConfinedPaths.contains(from, entry);
        if (!isBlocked(path)) {
          copier.all(
              shared ? entry.toRealPath() : entry,
              Names.resolve(to, path),
              this::belongs,
              relocation::mendSupply);
        }
      } else if (!included.isEmpty() && Disk.isFolder(entry) && belongs(entry)) {
        copy(
            Lists.transform(Disk.list(entry), inner -> path + "/" + Names.of(inner.getFileName())));
      }
    }
  }

  private boolean isIncluded(String path, boolean folder) {
    String parent = Names.parent(path);
    return IgnoreRule.ignores(included, path, folder)
        || (!parent.isEmpty() && isIncluded(parent.substring(0, parent.length() - 1), true));
  }

  /** Leaves out other checkouts, and what would lead to the user's repository. */
  private boolean belongs(Path entry) {
    return !entry.endsWith(".claude/worktrees")
        && !entry.endsWith(Workspace.DOCUMENTS)
        && !to.startsWith(entry)
        && isNoGitLink(entry);
  }
}
