package io.agentworkbench.engine.internal.store;

import io.agentworkbench.run.UnknownRunException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the parts of one run are on disk. */
record RunFolder(String id, Path root) {
  Path journal() {
    return root.resolve("journal.jsonl");
  }

  Path lock() {
    return root.resolve("lock");
  }

  Path blobs() {
    return root.resolve("blobs");
  }

  Path posts() {
    return root.resolve("posts");
  }

  Path files() {
    return root.resolve("files");
  }

  /**
   * The folder of files is made after the journal and removed before it. So a crash while creating
   * or deleting leaves a whole run or none, and that folder on its own means a lost journal.
   */
  boolean exists() {
    return Files.exists(journal()) || Files.exists(files());
  }

  RunFolder required() {
    if (!exists()) {
      throw new UnknownRunException("There is no run '%s' in %s.".formatted(id, root.getParent()));
    }
    return this;
  }
}
