package io.agentworkbench.templates.markdown.internal.run;

import io.agentworkbench.Action;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.files.ConfinedPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The files that a step says it writes, and what became of them. One left from earlier is not a
 * delivery.
 *
 * @param changed the files that its agent says it changed
 */
public record WrittenFiles(List<String> promised, List<String> changed, Before before) {
  /** A file system's clock can lag behind the system's by a tick. */
  private static final long TICK_MILLIS = 20;

  static final Action<List<String>, Before> NOTE =
      Action.of(
          "note-promised-files",
          Shape.listOf(String.class),
          Shape.of(Before.class),
          (names, context) -> Before.of(names, context.workspace().root()));

  static final Action<WrittenFiles, List<String>> MISSING =
      Action.of(
          "find-missing-files",
          Shape.of(WrittenFiles.class),
          Shape.listOf(String.class),
          (delivery, context) -> delivery.missingIn(context.workspace().root()));

  /**
   * When a step began, and the promised files that were already there.
   *
   * @param versions by path
   */
  public record Before(long millis, Map<String, String> versions) {
    static final Before NONE = new Before(0, Map.of());

    private static Before of(List<String> names, Path root) {
      Map<String, String> versions = new HashMap<>();
      names.forEach(name -> file(root, name).ifPresent(file -> versions.put(name, version(file))));
      return new Before(System.currentTimeMillis(), versions);
    }
  }

  private List<String> missingIn(Path root) {
    return promised.stream().filter(name -> !written(root, name)).toList();
  }

  /** A step often leaves the folder out, so a changed file that ends in the name will do. */
  private boolean written(Path root, String name) {
    return file(root, name)
            .filter(file -> !version(file).equals(before.versions.get(name)))
            .isPresent()
        || changed.stream()
            .filter(path -> path.endsWith("/" + name))
            .filter(path -> !isSame(root, path, name))
            .flatMap(path -> file(root, path).stream())
            .anyMatch(file -> file.lastModifiedTime().toMillis() >= before.millis - TICK_MILLIS);
  }

  private static boolean isSame(Path root, String path, String name) {
    return path.equals("./" + name) || path.equals(root + "/" + name);
  }

  private static String version(BasicFileAttributes file) {
    return file.lastModifiedTime() + " " + file.size();
  }

  /** The file at this path, if it is a regular one inside the workspace. */
  private static Optional<BasicFileAttributes> file(Path root, String path) {
    try {
      Path file = root.resolve(path);
      return ConfinedPaths.contains(root, Path.of(path))
          ? Optional.of(Files.readAttributes(file, BasicFileAttributes.class))
              .filter(BasicFileAttributes::isRegularFile)
          : Optional.empty();
    } catch (IOException | InvalidPathException noSuchFile) {
      return Optional.empty();
    }
  }
}
