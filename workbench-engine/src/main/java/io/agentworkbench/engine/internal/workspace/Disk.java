package io.agentworkbench.engine.internal.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;

/** File operations that never follow a link, and that a crash cannot leave half done. */
final class Disk {
  /** Work on files. */
  interface Work<T> {
    T run() throws IOException;
  }

  private static final int SYNCS_AT_ONCE = 32;

  private Disk() {}

  /** Does the work, and turns trouble into a message that begins "Could not {@code what}". */
  static <T> T attempt(String what, Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      String why = e instanceof FileSystemException ? e.toString() : e.getMessage();
      boolean interrupted = Thread.currentThread().isInterrupted();
      throw new WorkbenchException(
          "Could not " + what + ": " + (interrupted ? "the thread was interrupted." : why), e);
    }
  }

  static <T> T locked(Lock lock, Work<T> work) throws IOException {
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    try {
      return work.run();
    } finally {
      lock.unlock();
    }
  }

  static void checkInterrupt() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException();
    }
  }

  static boolean exists(Path path) {
    return Files.exists(path, NOFOLLOW_LINKS);
  }

  static boolean isFolder(Path path) {
    return Files.isDirectory(path, NOFOLLOW_LINKS);
  }

  /** What a folder holds; nothing if it is gone or closed to this user. */
  static List<Path> list(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      stream.forEach(entries::add);
    } catch (NoSuchFileException | NotDirectoryException | AccessDeniedException e) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    return entries;
  }

  static void delete(Path path) throws IOException {
    io.agentworkbench.engine.internal.store.Disk.remove(path);
  }

  /** Copies a file or a link with its permissions, over whatever file is there. */
  static void copy(Path from, Path to) throws IOException {
    MoreFiles.createParentDirectories(to);
    Files.copy(
        from,
        to,
        NOFOLLOW_LINKS,
        StandardCopyOption.COPY_ATTRIBUTES,
        StandardCopyOption.REPLACE_EXISTING);
  }

  static void sync(Path file) throws IOException {
    if (Files.isRegularFile(file, NOFOLLOW_LINKS) || isFolder(file)) {
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }

  /** Side by side, since a disk takes about as long for many waiting files as for one. */
  static void syncAll(List<Path> files) throws IOException {
    List<Callable<Path>> syncs =
        Lists.transform(
            files,
            file ->
                () -> {
                  sync(file);
                  return file;
                });
    try (ExecutorService threads = Executors.newFixedThreadPool(SYNCS_AT_ONCE)) {
      for (Future<Path> done : threads.invokeAll(syncs)) {
        done.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(String.valueOf(e.getCause()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  static void write(Path file, byte[] bytes) throws IOException {
    MoreFiles.createParentDirectories(file);
    AtomicFiles.write(file, bytes);
    sync(file.resolveSibling("."));
  }

  static void writeJson(Path file, Object value) throws IOException {
    write(file, Json.MAPPER.writeValueAsBytes(value));
  }

  static <T> T readJson(Path file, Class<T> type) throws IOException {
    try {
      return Json.MAPPER.readValue(Files.readAllBytes(file), type);
    } catch (JsonProcessingException e) {
      throw new IOException(file + " is damaged: " + e.getOriginalMessage(), e);
    }
  }

  static String hash(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).toString().substring(0, 32);
  }

  /** The real path, also of a file that does not exist yet. */
  static Path real(Path path) {
    return ConfinedPaths.real(path);
  }

  /** The result of work on another thread. */
  static <T> T await(Future<T> work) throws IOException {
    checkInterrupt();
    try {
      return work.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }
}
