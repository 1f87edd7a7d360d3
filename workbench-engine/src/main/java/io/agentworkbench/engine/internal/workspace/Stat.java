package io.agentworkbench.engine.internal.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the file system says of a path, without following a link.
 *
 * @param changed the inode's change time in nanoseconds, which unlike the modification time cannot
 *     be set back
 */
@JsonAutoDetect(isGetterVisibility = JsonAutoDetect.Visibility.NONE)
record Stat(int mode, long size, long changed, long inode) {
  private static final long LARGEST_HASHED = 4 << 20;

  /** Null if nothing is there, or it is closed to this user. */
  static @Nullable Stat of(Path path) throws IOException {
    Map<String, Object> read =
        unlessAbsent(
            path, () -> Files.readAttributes(path, "unix:mode,size,ctime,ino", NOFOLLOW_LINKS));
    if (read == null) {
      return null;
    }
    return new Stat(
        (Integer) requireNonNull(read.get("mode")),
        (Long) requireNonNull(read.get("size")),
        ((FileTime) requireNonNull(read.get("ctime"))).to(TimeUnit.NANOSECONDS),
        (Long) requireNonNull(read.get("ino")));
  }

  /** Only the kind and the size, which the JDK gives with far less work. */
  static @Nullable BasicFileAttributes basic(Path path) throws IOException {
    return unlessAbsent(
        path, () -> Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS));
  }

  private static <T> @Nullable T unlessAbsent(Path path, Disk.Work<T> read) throws IOException {
    try {
      return read.run();
    } catch (NoSuchFileException | AccessDeniedException e) {
      return null;
    } catch (FileSystemException e) {
      if (!Files.isDirectory(path.resolveSibling("."))) {
        return null;
      }
      throw e;
    }
  }

  boolean isFolder() {
    return (mode & 0170000) == 0040000;
  }

  boolean isFile() {
    return (mode & 0170000) == 0100000;
  }

  boolean isLink() {
    return (mode & 0170000) == 0120000;
  }

  boolean isExecutable() {
    return isFile() && (mode & 0100) != 0;
  }

  int permissions() {
    return mode & 0777;
  }

  static void setPermissions(Path file, int permissions) throws IOException {
    Files.setAttribute(file, "unix:mode", permissions);
  }

  /**
   * Whether any write after {@code nowMillis} must give a different change time. File systems stamp
   * by a coarse clock, some to the whole second.
   */
  boolean settledAt(long nowMillis) {
    long tick = changed % 1_000_000_000 == 0 ? 2_100 : 50;
    return changed / 1_000_000 + tick < nowMillis;
  }

  /** Changes when the file does, and gives nothing of its content away. */
  String fingerprint(Path file) throws IOException {
    try {
      if (isLink()) {
        return "link " + Disk.hash(Names.encode(Names.of(Files.readSymbolicLink(file))));
      }
      if (isFile() && size <= LARGEST_HASHED) {
        return mode + " " + Disk.hash(Files.readAllBytes(file));
      }
    } catch (NoSuchFileException | AccessDeniedException e) {
      return toString();
    }
    return toString();
  }

  /** Whether both are absent, or the same kind of thing with the same content, as git sees it. */
  static boolean sameContent(Path one, Path other) throws IOException {
    Stat a = of(one);
    Stat b = of(other);
    if (a == null || b == null) {
      return a == null && b == null;
    }
    if (a.isLink() && b.isLink()) {
      return Files.readSymbolicLink(one).equals(Files.readSymbolicLink(other));
    }
    return a.isFile()
        && b.isFile()
        && a.isExecutable() == b.isExecutable()
        && Files.mismatch(one, other) < 0;
  }
}
