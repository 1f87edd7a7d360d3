package io.agentworkbench.engine.internal.workspace;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.run.ConflictException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/**
 * A working tree and the state folder that holds its snapshots. Two workers have the same id only
 * if they see the very same pair, as on a shared file system; another clone at the same path has
 * another.
 */
public record SharedTree(Path root, String id, Path claim, Backend.Cluster cluster) {
  public static SharedTree of(Path workspace, Backend.Cluster cluster) {
    Path state = cluster.folders().state();
    try {
      Path root = workspace.toRealPath();
      Path own = io.agentworkbench.engine.internal.store.Disk.makeFolder(state);
      String id = Fingerprint.of(root.toString(), mark(own), repositoryMark(root));
      return new SharedTree(root, id, TreeLock.claimFile(root), cluster);
    } catch (IOException e) {
      throw new WorkbenchException(
          "The workspace " + workspace + " or the state folder " + state + " cannot be used: " + e,
          e);
    }
  }

  private static String repositoryMark(Path root) throws IOException {
    try {
      return mark(Path.of(Git.in(root).text("rev-parse", "--absolute-git-dir").strip()));
    } catch (Git.Refusal noRepository) {
      return "";
    }
  }

  private static String mark(Path folder) throws IOException {
    return firstToWrite(folder.resolve("workbench-id"), UUID.randomUUID().toString());
  }

  /**
   * Takes the tree for a run that writes. The embedded engine's lock is only tried, as it cannot
   * pass from one worker to the next; embedded runs respect the claim in its place.
   */
  public void claim(String runId) {
    dropVoidClaim();
    try {
      String holder = firstToWrite(claim, name(runId));
      if (!holder.equals(name(runId))) {
        throw new ConflictException(
            "Run %s is writing in %s. Resume this run when that one has ended or rests.%s"
                .formatted(
                    holder, root, isOurs(holder) ? "" : " If it has ended, delete " + claim + "."));
      }
      try (TreeLock lock = TreeLock.acquire(root, holder)) {
        lock.coverProcessesOf(cluster.folders().make(runId));
        lock.handOver();
      }
    } catch (IOException e) {
      throw failure(e);
    } catch (WorkbenchException taken) {
      release(runId);
      throw taken;
    }
  }

  /** Removes the claim of a run that ended without giving it up, as when its worker was lost. */
  public void dropVoidClaim() {
    holder()
        .filter(this::isOurs)
        .map(name -> name.substring(0, name.indexOf(' ')))
        .filter(runId -> !cluster.open(runId))
        .ifPresent(this::release);
  }

  public boolean release(String runId) {
    try {
      return holder().equals(Optional.of(name(runId))) && Files.deleteIfExists(claim);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private String name(String runId) {
    return runId + " on " + cluster.name(id);
  }

  /** Whether a run from another namespace or state folder is open, this worker cannot tell. */
  private boolean isOurs(String holder) {
    return holder.endsWith(name(""));
  }

  private Optional<String> holder() {
    try {
      return Optional.of(Files.readString(claim));
    } catch (NoSuchFileException free) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException("The claim " + claim + " cannot be used: " + cause, cause);
  }

  /**
   * The file's text, which is {@code text} if there was no file. A link is atomic also over NFS.
   */
  private static String firstToWrite(Path file, String text) throws IOException {
    Path draft =
        Files.writeString(file.resolveSibling(file.getFileName() + "." + UUID.randomUUID()), text);
    try {
      Files.createLink(file, draft);
      return text;
    } catch (FileAlreadyExistsException e) {
      return Files.readString(file);
    } finally {
      Files.delete(draft);
    }
  }
}
