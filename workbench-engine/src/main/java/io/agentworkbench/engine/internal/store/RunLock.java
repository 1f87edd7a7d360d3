package io.agentworkbench.engine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.run.UnknownRunException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The exclusive hold on a run: locks of the operating system, which end with their process.
 *
 * <p>Two bytes of the lock file are locked. Those who want the run compete for the <i>claim</i>.
 * The winner writes its name and raises the <i>flag</i>. Onlookers test only the flag, so they can
 * delay a winner for an instant but never make it lose.
 *
 * <p>POSIX drops a process's locks on a file when it closes any descriptor of that file. So within
 * a JVM a held file is never opened a second time.
 */
final class RunLock implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunLock.class);

  // Far past the holder's name, since some systems refuse to read locked bytes.
  private static final long CLAIM = 1 << 30;
  private static final long FLAG = CLAIM + 1;
  private static final int NAME_LENGTH = 200;
  private static final Duration PAUSE = Duration.ofMillis(1);
  private static final int PATIENCE = 5000;

  private static final Striped<Lock> GUARDS = Striped.lock(64);
  private static final Map<Path, RunLock> HELD = new ConcurrentHashMap<>();

  /** Files that this class holds in another class loader, which must therefore stay open. */
  private static final Map<Path, RandomAccessFile> KEPT_OPEN = new ConcurrentHashMap<>();

  private final Path path;
  private final RandomAccessFile file;
  private final FileLock claim;

  private RunLock(Path path, RandomAccessFile file, FileLock claim) {
    this.path = path;
    this.file = file;
    this.claim = claim;
  }

  /** Takes the hold, or refuses with the holder's name. */
  static RunLock take(RunFolder run) throws IOException {
    Path path = lockFile(run);
    Lock guard = GUARDS.get(path);
    guard.lock();
    try {
      if (HELD.containsKey(path)) {
        throw StoreRules.heldHere(run.id());
      }
      Disk.touch(path);
      Object identity = identity(path);
      RandomAccessFile file = open(path);
      try {
        RunLock hold = new RunLock(path, file, compete(run, file));
        if (!Objects.equals(identity, identity(path))) {
          throw new UnknownRunException("Run '%s' has just been deleted.".formatted(run.id()));
        }
        HELD.put(path, hold);
        return hold;
      } catch (OverlappingFileLockException e) {
        KEPT_OPEN.put(path, file);
        throw StoreRules.heldHere(run.id());
      } catch (IOException | RuntimeException e) {
        file.close();
        throw e;
      }
    } finally {
      guard.unlock();
    }
  }

  static boolean taken(RunFolder run) throws IOException {
    Path path = lockFile(run);
    Lock guard = GUARDS.get(path);
    guard.lock();
    try {
      if (HELD.containsKey(path)) {
        return true;
      }
      if (!Files.exists(path)) {
        return false;
      }
      RandomAccessFile file = open(path);
      try {
        return flagRaised(file);
      } catch (OverlappingFileLockException e) {
        KEPT_OPEN.put(path, file);
        return true;
      } finally {
        if (!KEPT_OPEN.containsKey(path)) {
          file.close();
        }
      }
    } finally {
      guard.unlock();
    }
  }

  @Override
  public void close() {
    Lock guard = GUARDS.get(path);
    guard.lock();
    try (file) {
      // The claim goes first, so that whoever sees the flag down finds the run free.
      claim.release();
    } catch (IOException e) {
      LOG.warn("Could not unlock {}", path, e);
    } finally {
      HELD.remove(path, this);
      guard.unlock();
    }
  }

  private static FileLock compete(RunFolder run, RandomAccessFile file) throws IOException {
    FileLock claim = null;
    // Polls, since an interrupt during a blocking lock() would close the file.
    for (int i = 0; i < PATIENCE; i++) {
      if (claim == null) {
        claim = file.getChannel().tryLock(CLAIM, 1, false);
        if (claim != null) {
          sign(file);
        }
      }
      if (claim == null && flagRaised(file)) {
        break;
      }
      if (claim != null && file.getChannel().tryLock(FLAG, 1, false) != null) {
        return claim;
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
    throw StoreRules.held(run.id(), claim == null ? signature(file) : "another process");
  }

  private static boolean flagRaised(RandomAccessFile file) throws IOException {
    try (FileLock look = file.getChannel().tryLock(FLAG, 1, true)) {
      return look == null;
    }
  }

  private static void sign(RandomAccessFile file) {
    String name =
        "process %d (since %s)"
            .formatted(
                ProcessHandle.current().pid(), Instant.now().truncatedTo(ChronoUnit.SECONDS));
    byte[] bytes = name.getBytes(UTF_8);
    try {
      file.seek(0);
      file.write(bytes);
      file.setLength(bytes.length);
    } catch (IOException e) {
      // The name is a courtesy. On a full disk a run must still be deletable.
      LOG.debug("Could not write the holder's name", e);
    }
  }

  private static String signature(RandomAccessFile file) throws IOException {
    byte[] bytes = new byte[NAME_LENGTH];
    file.seek(0);
    int length = file.read(bytes);
    return length > 0 ? new String(bytes, 0, length, UTF_8) : "another process";
  }

  private static RandomAccessFile open(Path path) throws IOException {
    RandomAccessFile kept = KEPT_OPEN.remove(path);
    return kept != null ? kept : new RandomAccessFile(path.toFile(), "rw");
  }

  private static Path lockFile(RunFolder run) throws IOException {
    return run.root().toRealPath().resolve(run.lock().getFileName());
  }

  private static @Nullable Object identity(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }
}
