package io.agentworkbench.engine.internal.workspace;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Work on a thread of its own, which ends with the block that began it. */
final class Background<T> implements AutoCloseable {
  private final ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor();
  private final Future<T> result;

  Background(Disk.Work<T> work) {
    result = thread.submit(work::run);
  }

  T await() throws IOException {
    return Disk.await(result);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    thread.close();
  }
}
