package io.agentworkbench.engine.internal.workspace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Reads folders side by side, since asking for each file's status is nearly all of a scan. */
final class Listings implements AutoCloseable {
  record Entry(Path path, Stat stat) {}

  /** A folder that is being read. */
  record Listing(Future<List<Entry>> future) {
    /** Its files, links and folders. */
    List<Entry> await() throws IOException {
      return Disk.await(future);
    }
  }

  private static final int MOST_THREADS = 8;

  // Not virtual threads, whose carriers these system calls would keep from the runs.
  private final ExecutorService readers =
      Executors.newFixedThreadPool(
          Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()),
          Thread.ofPlatform().name("workbench-scan").daemon().factory());

  Listing start(Path folder) {
    return new Listing(readers.submit(() -> read(folder)));
  }

  /** Other reading that can be done side by side. */
  <T> Future<T> submit(Disk.Work<T> work) {
    return readers.submit(work::run);
  }

  private static List<Entry> read(Path folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Path path : Disk.list(folder)) {
      Stat stat = Stat.of(path);
      if (stat != null && (stat.isFolder() || stat.isFile() || stat.isLink())) {
        entries.add(new Entry(path, stat));
      }
    }
    return entries;
  }

  @Override
  public void close() {
    readers.shutdownNow();
    readers.close();
  }
}
