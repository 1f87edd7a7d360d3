package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.process.Ancestry;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.run.ConflictException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets one run at a time write to a working tree, whatever its process or state folder. The system
 * releases the lock when its holder dies.
 */
public final class TreeLock implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TreeLock.class);

  /**
   * Closing any channel to a file drops the process's lock on it, so holders here are asked first.
   */
  private static final Map<Path, String> HELD = new ConcurrentHashMap<>();

  /**
   * Channels to files that another class loader has locked, which must stay open for that reason.
   */
  private static final Queue<FileChannel> UNCLOSABLE = new ConcurrentLinkedQueue<>();

  private static final String DELIVERING = ", which delivers its change,";

  private final Path file;
  private final FileChannel channel;

  /** Whether the {@link #pointer} is this lock's to remove. */
  private volatile boolean owned;

  private final AtomicBoolean closed = new AtomicBoolean();

  private TreeLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /**
   * Takes the working tree that holds {@code root}.
   *
   * @throws WorkbenchException naming the run that has it
   */
  public static TreeLock acquire(Path root, String runId) {
    return acquire(root, runId, "");
  }

  /** The same for the moment that a delivery takes. Whoever comes meanwhile waits for it. */
  static TreeLock forDelivery(Path root, String runId) {
    return acquire(root, runId, DELIVERING);
  }

  private static TreeLock acquire(Path root, String runId, String purpose) {
    while (true) {
      try {
        return tryAcquire(root, runId, purpose);
      } catch (WorkbenchException taken) {
        if (!String.valueOf(taken.getMessage()).contains(DELIVERING)) {
          throw taken;
        }
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    }
  }

  private static TreeLock tryAcquire(Path root, String runId, String purpose) {
    return Disk.attempt(
        "lock the workspace " + root,
        () -> {
          Disk.checkInterrupt();
          if (!Files.isDirectory(root)) {
            throw new IOException("there is no such folder.");
          }
          Path file = lockFile(root.toRealPath());
          String holder =
              "Run " + runId + " (process " + ProcessHandle.current().pid() + ")" + purpose;
          String other = HELD.putIfAbsent(file, holder);
          if (other != null) {
            throw taken(root, other);
          }
          FileChannel channel = null;
          try {
            while (channel == null) {
              channel = tryLock(root, file, holder);
            }
          } finally {
            if (channel == null) {
              HELD.remove(file);
            }
          }
          TreeLock lock = new TreeLock(file, channel);
          try {
            // Only now, so that a claim which is written under the lock cannot be missed.
            refuseIfClaimed(root, claimBeside(file), runId);
            lock.endWhatTheLastHolderLeft();
            return lock;
          } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
          }
        });
  }

  /**
   * Says where the holder notes its processes. If it is killed, the system frees the tree while
   * they may live on and write, so whoever takes the tree next ends them first.
   */
  public void coverProcessesOf(Path runFolder) {
    Disk.attempt(
        "note the run in " + pointer(),
        () -> {
          Files.deleteIfExists(pointer());
          return Files.write(
              pointer(),
              Names.encode(Names.of(runFolder.toAbsolutePath())),
              StandardOpenOption.CREATE_NEW);
        });
  }

  private Path pointer() {
    return file.resolveSibling(file.getFileName() + ".processes");
  }

  private void endWhatTheLastHolderLeft() throws IOException {
    // In a folder that all users share, another's file must not choose which processes are ended.
    if (Disk.exists(pointer()) && Files.getOwner(pointer(), NOFOLLOW_LINKS).equals(thisUser())) {
      ProcessGroup.endAbandoned(
          Names.resolve(
              Path.of("/"), Names.decode(Files.readAllBytes(pointer())).replaceFirst("^/", "")));
    }
    owned = true;
  }

  /** Not by name, which a user in a container may lack. */
  private static UserPrincipal thisUser() throws IOException {
    Path own = Files.createTempFile("workbench", null);
    try {
      return Files.getOwner(own);
    } finally {
      Files.delete(own);
    }
  }

  /**
   * Lets go of the lock, for a run whose {@linkplain #claimFile claim} holds the tree from now on.
   */
  public void handOver() {
    owned = false;
    close();
  }

  /**
   * The file by which a run that passes between processes, and so cannot keep a lock, holds the
   * tree. Its first line names that run, which alone can {@link #acquire} the tree meanwhile.
   */
  public static Path claimFile(Path root) {
    return Disk.attempt(
        "lock the workspace " + root, () -> claimBeside(lockFile(root.toRealPath())));
  }

  private static Path claimBeside(Path lock) {
    return lock.resolveSibling(lock.getFileName() + ".claim");
  }

  private static void refuseIfClaimed(Path root, Path claim, String runId) throws IOException {
    String holder;
    try {
      holder = Files.readString(claim).lines().findFirst().orElse(runId);
    } catch (NoSuchFileException e) {
      return;
    }
    if (!holder.equals(runId)) {
      throw new ConflictException(
          taken(root, "Run " + holder).getMessage()
              + " If that run has ended, delete "
              + claim
              + ".");
    }
  }

  private static Path lockFile(Path folder) throws IOException {
    Optional<Repository> repository = Repository.around(folder);
    if (repository.isPresent()) {
      return repository.get().gitFolder().resolve("workbench-run");
    }
    return Ancestry.sharedFolder()
        .resolve("workbench-run-" + Disk.hash(Names.encode(Names.of(folder))));
  }

  /** Null if the last holder removed the file meanwhile. */
  private static @Nullable FileChannel tryLock(Path root, Path file, String holder)
      throws IOException {
    Stat before = Stat.of(file);
    FileChannel channel =
        FileChannel.open(
            file,
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            NOFOLLOW_LINKS);
    boolean keep = false;
    try {
      if (channel.tryLock() == null) {
        throw taken(root, readHolder(channel));
      }
      Stat after = Stat.of(file);
      if (before == null || after == null || before.inode() != after.inode()) {
        return null;
      }
      channel.truncate(0).write(ByteBuffer.wrap(holder.getBytes(UTF_8)), 0);
      keep = true;
      return channel;
    } catch (OverlappingFileLockException e) {
      keep = true;
      UNCLOSABLE.add(channel);
      throw taken(root, readHolder(channel));
    } finally {
      if (!keep) {
        channel.close();
      }
    }
  }

  /** A holder writes its name just after it has got the lock. */
  private static String readHolder(FileChannel channel) throws IOException {
    ByteBuffer name = ByteBuffer.allocate(4096);
    for (int i = 0; i < 50 && channel.read(name, 0) <= 0; i++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
    return name.position() == 0 ? "Another run" : UTF_8.decode(name.flip()).toString();
  }

  private static WorkbenchException taken(Path root, String holder) {
    return new ConflictException(
        holder
            + " is already writing to the working tree of "
            + root
            + ". Wait for it, cancel it, or use another checkout.");
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try (channel) {
        if (owned) {
          Files.deleteIfExists(pointer());
        }
        Files.deleteIfExists(file);
      } catch (IOException e) {
        LOG.warn("Could not remove {}", file, e);
      } finally {
        HELD.remove(file);
      }
    }
  }
}
