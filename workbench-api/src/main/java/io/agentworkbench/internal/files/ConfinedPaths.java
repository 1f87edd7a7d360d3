package io.agentworkbench.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** Resolves paths that an agent named or could have tampered with, and keeps them in a folder. */
public final class ConfinedPaths {
  private static final Pattern ODD = Pattern.compile("(^|/)(\\.{1,2})?(/|$)|[\\\\\\x00]");

  private static final int MAX_LINKS = 40;

  private ConfinedPaths() {}

  /** Whether the path, taken from {@code root}, leads to a place in it once links are followed. */
  public static boolean contains(Path root, Path path) {
    return real(root.resolve(path)).startsWith(real(root));
  }

  /** Where a path leads through its links, though its last parts may not exist yet. */
  public static Path real(Path path) {
    return real(path.toAbsolutePath(), new AtomicInteger());
  }

  private static Path real(Path path, AtomicInteger linksFollowed) {
    Path parent = path.getParent();
    try {
      if (parent == null || Files.exists(path)) {
        return path.toRealPath();
      }
      Path file = real(parent, linksFollowed).resolve(path.getFileName()).normalize();
      // Writing through a link to nothing makes the file at its far end.
      return Files.isSymbolicLink(file) && linksFollowed.incrementAndGet() <= MAX_LINKS
          ? real(file.resolveSibling(Files.readSymbolicLink(file)), linksFollowed)
          : file;
    } catch (IOException goneMeanwhile) {
      return parent == null
          ? path
          : real(parent, linksFollowed).resolve(path.getFileName()).normalize();
    }
  }

  /** Whether the path is relative and names each folder on its way, with no "." or "..". */
  public static boolean isPlain(String path) {
    return !ODD.matcher(path).find();
  }

  /** The path below {@code root}, unless it is not plain or a link is on its way. */
  public static Optional<Path> withoutLinks(Path root, String path) {
    if (!isPlain(path)) {
      return Optional.empty();
    }
    Path file = root;
    for (Path name : Path.of(path)) {
      file = file.resolve(name);
      if (Files.isSymbolicLink(file)) {
        return Optional.empty();
      }
    }
    return Optional.of(file);
  }

  /** The regular file at this path, if there is one. */
  public static Optional<Path> existing(Path root, String path) {
    return withoutLinks(root, path.replaceFirst("^\\./", "")).filter(Files::isRegularFile);
  }

  /** A place for a new file: its folder exists, and what had its name is gone. */
  public static Path fresh(Path root, String path) throws IOException {
    int slash = path.lastIndexOf('/');
    Path folder =
        withoutLinks(root, path.substring(0, slash))
            .orElseThrow(
                () -> new IOException("A symbolic link is on the way to " + path + ". Remove it."));
    Path file = Files.createDirectories(folder).resolve(path.substring(slash + 1));
    Files.deleteIfExists(file);
    return file;
  }
}
