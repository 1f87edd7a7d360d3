package io.agentworkbench.engine.internal.store;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.internal.text.StoreRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices the posts that other processes make to the runs which a store holds. One virtual thread
 * polls for all of them, and only while there are any. A {@code WatchService} would take seconds on
 * macOS and see nothing on a network share.
 */
final class PostWatcher {
  private static final Logger LOG = LoggerFactory.getLogger(PostWatcher.class);
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** A folder may change again within this time and keep its time stamp. */
  private static final long STAMP_MILLIS = 2000;

  private final Map<String, Watch> watches = new ConcurrentHashMap<>();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Thread poller;

  void watch(RunFolder run, Runnable listener) {
    Watch fresh = new Watch(run.posts());
    fresh.hasNews();
    lock.lock();
    try {
      watches.computeIfAbsent(run.id(), id -> fresh).listeners.add(listener);
      if (poller == null) {
        Thread thread =
            Thread.ofVirtual()
                .name("workbench-posts")
                .inheritInheritableThreadLocals(false)
                .unstarted(this::poll);
        poller = thread;
        thread.start();
      }
    } finally {
      lock.unlock();
    }
  }

  void forget(RunFolder run) {
    Thread idle = null;
    lock.lock();
    try {
      watches.remove(run.id());
      if (watches.isEmpty()) {
        idle = poller;
        poller = null;
      }
    } finally {
      lock.unlock();
    }
    if (idle != null && !idle.equals(Thread.currentThread())) {
      LockSupport.unpark(idle);
      // Bounded, as it may be in a listener that waits for the caller.
      Uninterruptibles.joinUninterruptibly(idle, INTERVAL);
    }
  }

  /** Tells of a post that was made through this store, without waiting for the next poll. */
  void posted(RunFolder run) {
    Watch watch = watches.get(run.id());
    if (watch != null) {
      watch.hasNews();
      watch.listeners.tell();
    }
  }

  private void poll() {
    while (Thread.currentThread().equals(poller)) {
      for (Watch watch : watches.values()) {
        if (watch.hasNews()) {
          watch.listeners.tell();
        }
      }
      if (Thread.currentThread().equals(poller)) {
        LockSupport.parkNanos(INTERVAL.toNanos());
      }
    }
  }

  private static final class Watch {
    final PostListeners listeners = new PostListeners();
    private final ReentrantLock lock = new ReentrantLock();
    private final Path folder;
    private Set<String> seen = Set.of();
    private long stamp = -1;
    private long stampSeenAt;
    private boolean settled;

    Watch(Path folder) {
      this.folder = folder;
    }

    boolean hasNews() {
      lock.lock();
      try {
        long current = folder.toFile().lastModified();
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        if (current != stamp) {
          stamp = current;
          stampSeenAt = now;
        } else if (current == 0 || settled) {
          return false;
        }
        Set<String> before = seen;
        seen = identities();
        settled = now - stampSeenAt > STAMP_MILLIS;
        return !before.containsAll(seen);
      } catch (IOException | UncheckedIOException e) {
        LOG.debug("Could not look at {}; will look again", folder, e);
        stamp = -1;
        return false;
      } finally {
        lock.unlock();
      }
    }

    /** More than the keys, since a post may be removed and made anew between two polls. */
    private Set<String> identities() throws IOException {
      Set<String> identities = new HashSet<>();
      for (String key : Disk.list(folder)) {
        if (StoreRules.isPostKey(key)) {
          var file = Files.readAttributes(folder.resolve(key), BasicFileAttributes.class);
          identities.add(key + " " + file.fileKey() + " " + file.lastModifiedTime());
        }
      }
      return identities;
    }
  }
}
