package io.agentworkbench.postgres.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This machine's disk. A host is known by a mark in its state folder and not by its name, since a
 * laptop changes its name, and so does a container that keeps its volume.
 */
public final class Host {
  private static final Logger LOG = LoggerFactory.getLogger(Host.class);

  private final Path root;
  private final String name = machine();

  /** Has no events. It makes and removes folders as privately and thoroughly as a run needs. */
  private final RunStore folders;

  private final ReentrantLock lock = new ReentrantLock();
  private volatile String id = "";

  public Host(Path stateFolder) {
    // Below "runs", which the sandbox hides, under a name that no run can have.
    root = stateFolder.toAbsolutePath().resolve("runs").resolve(".postgres");
    folders = RunStores.journal(root);
  }

  /** Empty until a run has been tied to it, so that most instances need no disk. */
  String id() {
    Path mark = root.resolve("host");
    try {
      if (id.isEmpty() && Files.exists(mark)) {
        id = Files.readString(mark).strip();
      }
      return id;
    } catch (IOException e) {
      throw new WorkbenchException("The mark of this host, " + mark + ", cannot be read: " + e, e);
    }
  }

  /** Its id, which it gets now if it has none. The folder of a run must have been made. */
  String mark() {
    if (id().isEmpty()) {
      Path draft = root.resolve(UUID.randomUUID().toString());
      try {
        try {
          AtomicFiles.write(draft, draft.getFileName() + "\n");
          Files.createLink(root.resolve("host"), draft);
        } catch (FileAlreadyExistsException e) {
          // Another process was first.
        } finally {
          Files.deleteIfExists(draft);
        }
      } catch (IOException e) {
        throw new WorkbenchException("This host cannot be marked in " + root + ": " + e, e);
      }
    }
    return id();
  }

  String process() {
    return "process " + ProcessHandle.current().pid() + " on " + name;
  }

  /** Completes "it stays with". */
  String having(String what) {
    return "%s (%s), which has %s".formatted(name, root, what);
  }

  Path folder(String runId, String born) {
    String folder = folderName(runId, born);
    try {
      return folders.folder(folder);
    } catch (UnknownRunException notYet) {
      lock.lock();
      try {
        folders.create(folder).close();
      } catch (ConflictException madeMeanwhile) {
        // As wanted.
      } finally {
        lock.unlock();
      }
      return folders.folder(folder);
    }
  }

  void remove(String runId, String born) {
    try {
      folders.delete(folderName(runId, born));
    } catch (UnknownRunException neverMade) {
      // As wanted.
    }
  }

  /** Also true if nobody can tell. */
  boolean hasFiles(String runId, String born) {
    try (Stream<Path> entries = Files.walk(folder(runId, born))) {
      return !entries.allMatch(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS));
    } catch (IOException | UncheckedIOException e) {
      return true;
    }
  }

  /** The run may be deleted from another host, which could not tidy up here. */
  void removeIfEmpty(String runId, String born) {
    try {
      if (!hasFiles(runId, born)) {
        remove(runId, born);
      }
    } catch (WorkbenchException e) {
      LOG.debug("The folder of run {} stays", runId, e);
    }
  }

  private static String folderName(String runId, String born) {
    return "%.60s-%.13s".formatted(runId, born);
  }

  /** Only for messages, so not worth asking a name server, which can take seconds. */
  private static String machine() {
    try {
      return Files.readString(Path.of("/etc/hostname")).strip();
    } catch (IOException none) {
      return Optional.ofNullable(System.getenv("HOSTNAME"))
          .orElse("the machine of " + System.getProperty("user.name"));
    }
  }
}
