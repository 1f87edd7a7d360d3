package io.agentworkbench.engine.internal.workspace;

import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.workspace.Workspace;
import java.util.List;

/** The paths that never count as a change: the engine's documents and the host's output paths. */
final class Outputs {
  private final String inside;
  private final PathPatterns patterns;
  private final boolean exceptions;

  /** The patterns start at {@code inside}, a folder that is empty or ends with a slash. */
  Outputs(String inside, List<String> patterns) {
    this.inside = inside;
    this.patterns = PathPatterns.of(patterns);
    exceptions = patterns.stream().anyMatch(pattern -> pattern.startsWith("!"));
  }

  boolean holds(String path) {
    return isDocument(path)
        || (path.startsWith(inside) && patterns.contains(path.substring(inside.length())));
  }

  boolean holdsAllBelow(String folder) {
    return exceptions ? isDocument(folder) : holds(folder);
  }

  private boolean isDocument(String path) {
    return Names.within(path, inside + Workspace.DOCUMENTS);
  }
}
