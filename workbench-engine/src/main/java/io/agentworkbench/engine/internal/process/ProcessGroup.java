package io.agentworkbench.engine.internal.process;

import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The processes of one call. Closing it ends them and everything that they started. */
public final class ProcessGroup implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessGroup.class);

  private final String key;
  private final Supplier<Path> runFolder;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<Process, ProcessId> launched = new LinkedHashMap<>();
  private @Nullable CallNote note;
  private boolean closed;

  /** Does no I/O, and does not ask for the run's folder before the first launch. */
  public ProcessGroup(String key, Supplier<Path> runFolder) {
    this.key = key;
    this.runFolder = runFolder;
  }

  /** Starts the process that a builder describes. */
  public interface Start {
    Process apply(ProcessBuilder builder) throws IOException;
  }

  /** Starts an unconfined process of this call. */
  public Process launch(ProcessBuilder builder) throws IOException {
    return launch(builder, Launcher::here);
  }

  /**
   * Starts a process that is marked as belonging to this call.
   *
   * @throws IOException if it cannot be started, or the group is closed
   */
  public Process launch(ProcessBuilder builder, Start start) throws IOException {
    lock.lock();
    try {
      if (closed) {
        throw new IOException("The call has ended, so it cannot start another process.");
      }
      if (note == null) {
        note = CallNote.of(key, Files.createDirectories(CallNote.folder(runFolder.get())));
        note.begin(key);
      }
      note.marker(key).addTo(builder.environment());
      Process process = start.apply(builder);
      JvmExit.watch(process);
      ProcessId id = ProcessId.of(process.toHandle());
      launched.put(process, id);
      Ancestry.addTag(id);
      note.add(id);
      return process;
    } finally {
      lock.unlock();
    }
  }

  /** Returns once the processes are gone. An interrupt does not cut it short, and is kept. */
  @Override
  public void close() {
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      if (note != null) {
        note.end(
            key, launched.keySet().stream().map(Process::toHandle).toList(), launched.values());
      }
    } catch (IOException e) {
      LOG.warn("Could not remove {}", note, e);
    } finally {
      launched.keySet().forEach(ProcessGroup::awaitExitCode);
      launched.keySet().forEach(JvmExit::forget);
      launched.clear();
      lock.unlock();
    }
  }

  /** Ends what a group with this key left running when its JVM was killed. */
  public static void endLeftovers(String key, Path runFolder) {
    Path folder = CallNote.folder(runFolder);
    try {
      if (Files.isDirectory(folder)) {
        requireNone(CallNote.of(key, folder).end(key));
      }
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }

  /** Ends what any call of a run left running, if the JVM that made the call is gone. */
  public static void endAbandoned(Path runFolder) {
    Path folder = CallNote.folder(runFolder);
    try {
      for (Path file : Files.isDirectory(folder) ? MoreFiles.listFiles(folder) : List.<Path>of()) {
        CallNote note = new CallNote(file);
        Optional<String> key = note.abandonedKey();
        if (key.isPresent()) {
          requireNone(note.end(key.get()));
        }
      }
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }

  private static void requireNone(Set<ProcessHandle> survivors) {
    if (!survivors.isEmpty()) {
      throw new WorkbenchException(
          "A run that was killed has left processes that cannot be ended: "
              + survivors
              + ". End them, and try again.");
    }
  }

  private static WorkbenchException unreadable(Path folder, IOException cause) {
    return new WorkbenchException(
        "Cannot tell which processes the run left behind, as " + folder + " is unreadable.", cause);
  }

  private static void awaitExitCode(Process process) {
    for (int i = 0; i < 500 && process.isAlive(); i++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
    }
  }
}
