package io.agentworkbench.engine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells, without listing the runs, whether the index may have missed something: a run's folder has
 * come or gone by other hands, or the machine has restarted and may have lost what was not synced.
 * It keeps the status of the folder of runs as of the last change that the index knows of.
 */
final class FolderWatch {
  private static final Logger LOG = LoggerFactory.getLogger(FolderWatch.class);
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private static final String BOOT = boot();

  private final Path runs;
  private final Path seen;

  interface Change {
    void make() throws IOException;
  }

  private record Status(String text, long links) {}

  FolderWatch(Path runs, Path seen) {
    this.runs = runs;
    this.seen = seen;
  }

  boolean unchanged() throws IOException {
    try (FileMutex lock = required()) {
      return known(lock, status());
    }
  }

  /** Takes the folder as it is now for known. */
  void accept() throws IOException {
    try (FileMutex lock = required()) {
      keep(lock);
    }
  }

  /** Makes or removes one run's folder. Nothing that goes wrong with the index prevents that. */
  void own(Change change) throws IOException {
    boolean begun = false;
    boolean made = false;
    try (FileMutex lock = required()) {
      Status before = status();
      boolean known = known(lock, before);
      begun = true;
      change.make();
      made = true;
      // Most file systems count the folders, which shows one that came in just this instant.
      if (known && Math.abs(status().links - before.links) <= 1) {
        keep(lock);
      }
    } catch (IOException e) {
      if (begun && !made) {
        throw e;
      }
      LOG.debug("The index will be checked against {}", runs, e);
    }
    if (!begun) {
      change.make();
    }
  }

  private FileMutex required() throws IOException {
    FileMutex lock = FileMutex.take(seen, PATIENCE);
    if (lock == null) {
      throw new IOException("another process holds " + seen);
    }
    return lock;
  }

  private static boolean known(FileMutex lock, Status now) throws IOException {
    byte[] expected = now.text.getBytes(UTF_8);
    byte[] kept = new byte[expected.length];
    return lock.file.read(kept) == kept.length && Arrays.equals(kept, expected);
  }

  private void keep(FileMutex lock) throws IOException {
    // Clocks of file systems are coarse. Set back, the time differs after any further change.
    Files.setLastModifiedTime(runs, FileTime.from(Instant.now().minusSeconds(3)));
    lock.file.seek(0);
    lock.file.write(status().text.getBytes(UTF_8));
  }

  /** With ctime, which a restore cannot set back as it does the other. */
  private Status status() throws IOException {
    Map<String, Object> found =
        Files.readAttributes(
            runs, UNIX ? "unix:lastModifiedTime,ctime,ino,nlink" : "lastModifiedTime");
    return new Status(
        BOOT + new TreeMap<>(found) + "\n",
        found.get("nlink") instanceof Integer links ? links : 0);
  }

  private static String boot() {
    try {
      return Files.readAllLines(Path.of("/proc/sys/kernel/random/boot_id")).getFirst();
    } catch (IOException notLinux) {
      return ProcessHandle.of(1)
          .flatMap(init -> init.info().startInstant())
          .orElseGet(Instant::now)
          .toString();
    }
  }
}
