package io.agentworkbench.templates.internal.markdown;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds the files that people wrote, leaving out hidden folders and what tools generate. */
public final class Folders {
  private static final Set<String> GENERATED = Set.of("node_modules", "__pycache__", "venv");

  private Folders() {}

  /** The files with a wanted name, the shallowest first and otherwise by path. */
  public static List<Path> files(
      Path root,
      int depth,
      boolean followLinks,
      Predicate<String> wanted,
      Consumer<String> problem) {
    List<Path> files = new ArrayList<>();
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            String name = String.valueOf(folder.getFileName());
            boolean skipped = name.startsWith(".") || GENERATED.contains(name);
            return skipped && !folder.equals(root)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = String.valueOf(file.getFileName());
            if (!name.startsWith(".") && wanted.test(name) && Files.isRegularFile(file)) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            if (!(e instanceof FileSystemLoopException)) {
              problem.accept(file + ": cannot be read. Check its permissions.");
            }
            return FileVisitResult.CONTINUE;
          }
        };
    try {
      Files.walkFileTree(
          root, followLinks ? Set.of(FileVisitOption.FOLLOW_LINKS) : Set.of(), depth, visitor);
    } catch (IOException e) {
      problem.accept(root + ": cannot be read: " + e.getMessage());
    }
    files.sort(Comparator.comparingInt(Path::getNameCount).thenComparing(Path::toString));
    return files;
  }

  /** The path from a folder to a file in it, with forward slashes. */
  public static String relative(Path folder, Path file) {
    return folder.relativize(file).toString().replace(file.getFileSystem().getSeparator(), "/");
  }
}
