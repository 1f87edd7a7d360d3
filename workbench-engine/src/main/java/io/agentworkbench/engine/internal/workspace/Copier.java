package io.agentworkbench.engine.internal.workspace;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies many files side by side, with their times and permissions, from a tree that is in use. */
final class Copier implements AutoCloseable {
  private static final int BATCH = 128;

  /** What is done with each copy once it is made. */
  interface Finish {
    void accept(Path original, Path copy) throws IOException;
  }

  private record Job(Path original, Path copy, Finish finish) {}

  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          Math.min(8, Runtime.getRuntime().availableProcessors()),
          Thread.ofPlatform().name("workbench-copy").daemon().factory());
  private final List<Future<Boolean>> batches = new ArrayList<>();
  private final Set<Path> folders = new HashSet<>();
  private List<Job> batch = new ArrayList<>();

  private final @Nullable KeptFiles kept;

  Copier() {
    this(null);
  }

  /** One that leaves out what is there from an earlier copy, and notes the rest for a later one. */
  Copier(@Nullable KeptFiles kept) {
    this.kept = kept;
  }

  /** Copies a file or a link. */
  void file(Path original, Path copy, Finish finish) throws IOException {
    if (kept != null && kept.has(original, copy)) {
      return;
    }
    folder(requireNonNull(copy.getParent()));
    batch.add(new Job(original, copy, finish));
    if (batch.size() == BATCH) {
      submit();
    }
  }

  void folder(Path copy) throws IOException {
    if (folders.add(copy) && !copy.toFile().mkdir()) {
      Files.createDirectories(copy);
    }
  }

  /** Copies a file, a link, or a folder with all that is wanted in it. */
  void all(Path original, Path copy, Predicate<Path> wanted, Finish finish) throws IOException {
    Disk.checkInterrupt();
    if (!wanted.test(original) || (kept != null && kept.has(original, copy))) {
      return;
    }
    BasicFileAttributes stat = Stat.basic(original);
    if (stat != null && stat.isDirectory()) {
      folder(copy);
      for (Path entry : Disk.list(original)) {
        all(entry, copy.resolve(entry.getFileName()), wanted, finish);
      }
    } else if (stat != null && (stat.isRegularFile() || stat.isSymbolicLink())) {
      file(original, copy, finish);
    }
  }

  /** Waits for the copies so far, and gives whether all their originals were still there. */
  boolean await() throws IOException {
    submit();
    boolean complete = true;
    for (Future<Boolean> done : batches) {
      complete &= Disk.await(done);
    }
    batches.clear();
    return complete;
  }

  private void submit() {
    List<Job> jobs = batch;
    batch = new ArrayList<>();
    batches.add(threads.submit(() -> copy(jobs)));
  }

  private boolean copy(List<Job> jobs) throws IOException {
    long start = System.currentTimeMillis();
    boolean complete = true;
    for (Job job : jobs) {
      Disk.checkInterrupt();
      try {
        // Where the disk can, the JDK shares the blocks. A hard link would let a write through.
        Files.copy(
            job.original, job.copy, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
        job.finish.accept(job.original, job.copy);
        if (kept != null) {
          kept.add(job.original, job.copy, start);
        }
      } catch (NoSuchFileException gone) {
        complete = false;
      } catch (FileAlreadyExistsException | AccessDeniedException e) {
        // It has been copied before, or no command of this user's could read it either.
      }
    }
    return complete;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }
}
