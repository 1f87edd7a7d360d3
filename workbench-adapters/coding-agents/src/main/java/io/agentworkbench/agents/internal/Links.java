package io.agentworkbench.agents.internal;

import java.io.IOException;
import java.nio.file.Path;

/** Follows symbolic links. */
final class Links {
  private Links() {}

  /** Where a path leads through its links, though its last parts may not exist yet. */
  static Path resolved(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      Path parent = path.getParent();
      return parent == null ? path : resolved(parent).resolve(path.getFileName()).normalize();
    }
  }
}
