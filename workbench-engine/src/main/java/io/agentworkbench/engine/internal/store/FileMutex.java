package io.agentworkbench.engine.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A lock among threads and processes that nobody waits for without end, since its holder may be a
 * process that someone has stopped. The file can hold a few bytes.
 */
final class FileMutex implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(1);

  /** POSIX drops a process's lock when it closes any descriptor of the file. */
  private static final Map<Path, Lock> GUARDS = new MapMaker().weakValues().makeMap();

  final RandomAccessFile file;
  private final Lock guard;

  private FileMutex(RandomAccessFile file, Lock guard) {
    this.file = file;
    this.guard = guard;
  }

  /** Null if it is still taken after so long. */
  static @Nullable FileMutex take(Path path, Duration patience) throws IOException {
    long start = System.nanoTime();
    Path folder = Disk.makeFolder(requireNonNull(path.getParent())).toRealPath();
    Lock guard =
        GUARDS.computeIfAbsent(folder.resolve(path.getFileName()), key -> new ReentrantLock());
    if (!Uninterruptibles.tryLockUninterruptibly(guard, patience)) {
      return null;
    }
    RandomAccessFile file = null;
    FileMutex taken = null;
    try {
      if (!Files.exists(path)) {
        Disk.touch(path);
      }
      file = new RandomAccessFile(path.toFile(), "rw");
      // Polls, since an interrupt during a blocking lock() would close the file.
      while (!tryLock(file)) {
        if (System.nanoTime() - start >= patience.toNanos()) {
          return null;
        }
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
      taken = new FileMutex(file, guard);
      return taken;
    } finally {
      if (taken == null) {
        release(file, guard);
      }
    }
  }

  private static boolean tryLock(RandomAccessFile file) throws IOException {
    try {
      return file.getChannel().tryLock() != null;
    } catch (OverlappingFileLockException heldInAnotherClassLoader) {
      return false;
    }
  }

  private static void release(@Nullable RandomAccessFile file, Lock guard) throws IOException {
    try {
      if (file != null) {
        file.close();
      }
    } finally {
      guard.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    release(file, guard);
  }
}
