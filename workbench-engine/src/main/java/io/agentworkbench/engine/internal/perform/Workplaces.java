package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.engine.internal.workspace.GitWorkspace;
import io.agentworkbench.engine.internal.workspace.Isolation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folders that one run works in, opened when first needed. */
public final class Workplaces {
  private static final Logger LOG = LoggerFactory.getLogger(Workplaces.class);

  private final Optional<Path> configured;
  private final Supplier<Path> runFolder;
  private final List<String> outputPaths;
  private final boolean dryRun;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable GitWorkspace main;
  private volatile @Nullable Path scratch;

  public Workplaces(
      Optional<Path> configured,
      boolean dryRun,
      Supplier<Path> runFolder,
      List<String> outputPaths) {
    this.configured = configured;
    this.dryRun = dryRun;
    this.runFolder = runFolder;
    this.outputPaths = outputPaths;
  }

  /** The run's private folder. */
  public Path runFolder() {
    return runFolder.get();
  }

  /**
   * Copies the user's uncommitted work if that is not done yet, and ends what a crash left running.
   */
  public void prepare(List<String> leftovers) {
    leftovers.forEach(key -> ProcessGroup.endLeftovers(key, runFolder()));
    if (configured.isPresent() && !dryRun) {
      workspace(List.of()).copyLaterChanges();
    }
  }

  /** Notes how the run leaves the user's folder. Failing at that must not change how it ends. */
  public void rest() {
    if (configured.isPresent() && !dryRun && main != null) {
      try {
        main.rest();
      } catch (WorkbenchException e) {
        LOG.debug("Edits during this rest will be copied, but not restored", e);
      }
    }
  }

  public Effects.Tree snapshot(List<String> worktree, Optional<String> since) {
    GitWorkspace workspace = workspace(worktree);
    GitWorkspace.Snapshot now = workspace.snapshot();
    return new Effects.Tree(
        now.state(),
        now.tree(),
        since
            .filter(before -> !before.equals(now.state()))
            .map(before -> workspace.written(before, now.state()))
            .orElse(List.of()));
  }

  public Path root(List<String> worktree) {
    if (!worktree.isEmpty() && !dryRun) {
      return workspace(worktree).root();
    }
    return configured.orElseGet(this::scratch);
  }

  /** The call's own folder and the user's, whose ignored files a worktree lacks but can reach. */
  List<Path> roots(List<String> worktree) {
    return Stream.concat(Stream.of(root(worktree)), configured.stream()).distinct().toList();
  }

  public GitWorkspace workspace(List<String> worktree) {
    lock.lock();
    try {
      if (main == null) {
        main = GitWorkspace.open(root(List.of()), runFolder.get(), outputPaths);
      }
      GitWorkspace workspace = main;
      for (String name : dryRun ? List.<String>of() : worktree) {
        workspace = workspace.openWorktree(name);
      }
      return workspace;
    } finally {
      lock.unlock();
    }
  }

  private Path scratch() {
    Path folder = scratch;
    if (folder == null) {
      try {
        folder = Files.createDirectories(runFolder.get().resolve("scratch"));
      } catch (IOException e) {
        throw new WorkbenchException("The run's working folder cannot be made: " + e, e);
      }
      scratch = folder;
    }
    return folder;
  }

  /** Empty unless the run has a private checkout. */
  public Optional<Isolation> isolation(List<String> worktree) {
    return Optional.empty();
  }
}
