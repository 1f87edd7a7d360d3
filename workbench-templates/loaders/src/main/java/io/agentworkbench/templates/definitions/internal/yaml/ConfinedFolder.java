package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.ConfinedPaths;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** A folder that the paths in its files may not leave, by name or by link. */
public record ConfinedFolder(Path root) {
  /** The folder that a file is in. */
  static ConfinedFolder of(Path file) {
    return new ConfinedFolder(requireNonNull(file.toAbsolutePath().getParent()));
  }

  /**
   * The file or folder at a relative path.
   *
   * @throws WorkbenchException if there is none, or it is outside
   */
  public Path resolve(String path) {
    try {
      Path relative = root.getFileSystem().getPath(path.replace('\\', '/')).normalize();
      Path target = root.resolve(relative);
      if (relative.isAbsolute()
          || relative.startsWith("..")
          || !ConfinedPaths.contains(root, relative)) {
        throw new WorkbenchException(
            "'%s' leaves the folder %s. Keep it inside, and name it by a relative path."
                .formatted(path, root));
      }
      target.getFileSystem().provider().checkAccess(target);
      return target;
    } catch (IOException | InvalidPathException e) {
      throw new WorkbenchException(
          "there is no '%s' in %s. Add it, or mend the path.".formatted(path, root), e);
    }
  }
}
