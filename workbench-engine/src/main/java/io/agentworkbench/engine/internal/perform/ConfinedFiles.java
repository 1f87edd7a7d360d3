package io.agentworkbench.engine.internal.perform;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.ArtifactPaths;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads and writes files that must stay inside a folder, whatever links an agent has put there. */
public final class ConfinedFiles {
  private ConfinedFiles() {}

  /** Writes atomically. A link in the file's own place is replaced, not followed. */
  public static void write(Path root, String path, byte[] content) throws IOException {
    Path base = Files.createDirectories(root).toRealPath();
    Path relative = Path.of(ArtifactPaths.normalize(path));
    Path folder = base;
    for (int i = 0; i < relative.getNameCount() - 1; i++) {
      Path next = folder.resolve(relative.getName(i));
      folder =
          confined(base, Files.isSymbolicLink(next) ? next : Files.createDirectories(next), path);
    }
    AtomicFiles.write(folder.resolve(relative.getFileName()), content);
  }

  public static byte[] read(Path root, String path) throws IOException {
    return Files.readAllBytes(
        confined(root.toRealPath(), root.resolve(ArtifactPaths.normalize(path)), path));
  }

  public static String digest(byte[] content) {
    return Hashing.sha256().hashBytes(content).toString();
  }

  static String digest(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }

  private static Path confined(Path base, Path file, String path) throws IOException {
    Path real = file.toRealPath();
    if (!ConfinedPaths.contains(base, real) || real.startsWith(base.resolve(".git"))) {
      throw new WorkbenchException(
          "'"
              + path
              + "' leads through a link to "
              + real
              + ", outside the files of "
              + base
              + ". Remove the link.");
    }
    return real;
  }
}
