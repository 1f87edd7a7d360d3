package io.agentworkbench.engine.internal.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Appends records to a file and syncs them in batches, with no thread of its own.
 *
 * <p>A record is written at once, unless a sync is under way or due: then it is queued, and whoever
 * syncs writes it. The first thread that needs a sync performs it for all who are waiting.
 */
final class GroupCommit<T> {
  /** The file. Its methods are called by one thread at a time. */
  interface Sink<T> {
    void write(List<T> records) throws IOException;

    void force() throws IOException;
  }

  private final Sink<T> sink;
  private final ReentrantLock lock = new BriefLock();
  private final AtomicLong appended = new AtomicLong();
  private List<T> queued = new ArrayList<>();

  /** The most that anyone waits to see durable. */
  private long due;

  private volatile long durable;

  /** Completes when the sync that is under way, if any, has ended. */
  private @Nullable CompletableFuture<Void> syncing;

  private boolean crowded;
  private volatile @Nullable IOException failure;

  GroupCommit(Sink<T> sink) {
    this.sink = sink;
  }

  void append(T record) throws IOException {
    lock.lock();
    try {
      requireSound();
      appended.incrementAndGet();
      queued.add(record);
      writeUnlessSyncing();
    } finally {
      lock.unlock();
    }
    requireSound();
  }

  void sync() throws IOException {
    long wanted = appended.get();
    while (durable < wanted && failure == null) {
      CompletableFuture<Void> round;
      boolean leads;
      boolean gathers;
      lock.lock();
      try {
        if (durable >= wanted) {
          // A sync has ended while this thread waited for the lock.
          break;
        }
        due = Math.max(due, wanted);
        leads = syncing == null;
        gathers = crowded;
        crowded = !leads;
        if (leads) {
          syncing = new CompletableFuture<>();
        }
        round = requireNonNull(syncing);
      } finally {
        lock.unlock();
      }
      if (leads) {
        lead(round, gathers);
      } else {
        round.join();
      }
    }
    requireSound();
  }

  boolean failed() {
    return failure != null;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only the size of a batch depends on the yield.
  private void lead(CompletableFuture<Void> round, boolean gathers) {
    try {
      if (gathers) {
        // Others were waiting last time, so those who are ready to run get to join this batch.
        Thread.yield();
      }
      List<T> batch;
      long covered;
      lock.lock();
      try {
        batch = takeQueued();
        covered = appended.get();
      } finally {
        lock.unlock();
      }
      attempt(
          () -> {
            sink.write(batch);
            sink.force();
            durable = covered;
          });
    } finally {
      lock.lock();
      try {
        syncing = null;
        writeUnlessSyncing();
      } finally {
        lock.unlock();
        round.complete(null);
      }
    }
  }

  private void writeUnlessSyncing() {
    if (syncing == null && due <= durable && !queued.isEmpty()) {
      attempt(() -> sink.write(takeQueued()));
    }
  }

  private List<T> takeQueued() {
    List<T> taken = queued;
    queued = new ArrayList<>();
    return taken;
  }

  private interface Io {
    void run() throws IOException;
  }

  /**
   * One failure fails all later calls. After a failed write the file may end in half a line, and
   * after a failed sync the system may have dropped data while reporting success from then on.
   */
  private void attempt(Io io) {
    try {
      if (failure == null) {
        io.run();
      }
    } catch (IOException e) {
      failure = e;
    } catch (RuntimeException | Error e) {
      failure = new IOException(e);
    }
  }

  void requireSound() throws IOException {
    IOException earlier = failure;
    if (earlier != null) {
      throw earlier;
    }
  }
}
