package io.agentworkbench.engine.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/**
 * Private, durable files. Nothing here blocks on a {@code FileChannel}, which an interrupt would
 * close; the streams of {@link Files} and {@link AsynchronousFileChannel#force} ignore interrupts.
 */
public final class Disk {
  private static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  private Disk() {}

  /** Makes a folder and its parents, unless they exist. */
  public static Path makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = makeFolder(requireNonNull(folder.getParent()));
      makeUnsynced(folder);
      syncFolder(parent);
    }
    return folder;
  }

  /** Makes a folder whose name is durable only once its parent is synced. */
  static void makeUnsynced(Path folder) throws IOException {
    Files.createDirectories(folder, permissions("rwx------"));
  }

  /** Makes an empty file, unless it exists. An existing one is not even opened. */
  static void touch(Path file) throws IOException {
    try {
      Files.createFile(file, permissions("rw-------"));
    } catch (FileAlreadyExistsException expected) {
      // As wanted.
    }
  }

  /**
   * Makes a file appear with all its content or not at all. Its name is durable after {@link
   * #syncFolder}.
   *
   * @return false if the name is taken, in which case that file is left alone
   */
  static boolean publish(Path file, byte[] content) throws IOException {
    Path draft = Files.createTempFile(file.getParent(), ".", ".tmp", permissions("rw-------"));
    try {
      Files.write(draft, content);
      force(draft, StandardOpenOption.WRITE);
      // Unlike a rename, a link cannot replace what another process has just put there.
      Files.createLink(file, draft);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Writes a private file, which a crash may leave in part. */
  static void writeUnsynced(Path file, byte[] content) throws IOException {
    touch(file);
    if (content.length > 0) {
      Files.write(file, content);
    }
  }

  static void syncFile(Path file) throws IOException {
    force(file, StandardOpenOption.WRITE);
  }

  static void syncFolder(Path folder) throws IOException {
    if (POSIX) {
      force(folder, StandardOpenOption.READ);
    }
  }

  /** The names in a folder, sorted; none if it does not exist. */
  static List<String> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  /** Removes a tree, if it exists, without following links. */
  public static void remove(Path path) throws IOException {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      try {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      } catch (IOException closed) {
        openUp(path);
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }

  /** An overlay, like some builds, leaves folders that are closed to their own owner. */
  private static void openUp(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      for (Path entry : MoreFiles.listFiles(path)) {
        openUp(entry);
      }
    }
  }

  /** The exception for a failure to do {@code what} at {@code place}. */
  static WorkbenchException failure(String what, Path place, IOException cause) {
    // Some of these have nothing but a path as their message.
    String reason =
        cause instanceof FileSystemException e && e.getReason() == null
            ? e.getClass().getSimpleName() + " for " + e.getFile()
            : cause.getMessage();
    return new WorkbenchException(
        "Cannot %s (%s): %s. Check that the disk has free space and that the folder is yours,"
                .formatted(what, place, reason)
            + " then try again. What was recorded before is kept.",
        cause);
  }

  private static void force(Path path, StandardOpenOption mode) throws IOException {
    try (var channel = AsynchronousFileChannel.open(path, mode)) {
      channel.force(true);
    }
  }

  private static FileAttribute<?>[] permissions(String mode) {
    return POSIX
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }
}
