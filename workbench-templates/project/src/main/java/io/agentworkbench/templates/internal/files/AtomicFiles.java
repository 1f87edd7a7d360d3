package io.agentworkbench.templates.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a file so that a crash leaves either its old text or its new one. */
public final class AtomicFiles {
  private AtomicFiles() {}

  /** A file that exists keeps its permissions. */
  public static void write(Path file, String text) throws IOException {
    Path next = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      if (Files.exists(file)) {
        Files.copy(file, next, StandardCopyOption.COPY_ATTRIBUTES);
      }
      Files.writeString(
          next,
          text,
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(next);
    }
  }
}
