package io.agentworkbench.engine.internal.perform;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.branches.BranchDelivery;
import io.agentworkbench.engine.internal.interpreter.Effects;
import io.agentworkbench.engine.internal.process.JvmExit;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.engine.internal.workspace.GitWorkspace;
import io.agentworkbench.engine.internal.workspace.Isolation;
import io.agentworkbench.engine.internal.workspace.Overlays;
import io.agentworkbench.engine.internal.workspace.PrivateCheckout;
import io.agentworkbench.engine.internal.workspace.Relocation;
import io.agentworkbench.engine.internal.workspace.TreeCopies;
import io.agentworkbench.run.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folders that one run works in, opened when first needed. */
public final class Workplaces {
  private static final Logger LOG = LoggerFactory.getLogger(Workplaces.class);

  /** A file written within the same tick as a pause begins would count as a person's. */
  private static final Duration FILE_CLOCK_TICK = Duration.ofMillis(10);

  /** Where a run's steps work. */
  public enum Mode {
    DRY_RUN,
    IN_PLACE,
    ISOLATED,
    /** For a worker, which is not told: isolated once the run has opened a private checkout. */
    AS_FOUND
  }

  private final String runId;
  private final Optional<Path> configured;
  private final Mode mode;
  private final Supplier<Path> runFolder;
  private final List<String> outputPaths;
  private final List<String> setup;
  private final boolean dryRun;
  private final Supplier<PrivateCheckout> checkout;
  private final TreeCopies copies;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable GitWorkspace main;
  private volatile @Nullable Path scratch;
  private volatile boolean copied;
  private volatile boolean entered;
  private int calls;

  public Workplaces(
      String runId,
      Optional<Path> configured,
      Mode mode,
      Supplier<Path> runFolder,
      List<String> outputPaths,
      List<String> setup) {
    this.runId = runId;
    this.configured = configured;
    this.mode = mode;
    this.runFolder = runFolder;
    this.outputPaths = outputPaths;
    this.setup = setup;
    dryRun = mode == Mode.DRY_RUN;
    // A worker is not told when its run rests, and so could not clear them away.
    copies = new TreeCopies(mode != Mode.AS_FOUND);
    checkout =
        Suppliers.memoize(
            () -> new PrivateCheckout(configured.orElseThrow(), runFolder.get(), outputPaths));
  }

  private boolean isolated() {
    return mode == Mode.ISOLATED
        || (mode == Mode.AS_FOUND && configured.isPresent() && PrivateCheckout.isOf(runFolder()));
  }

  /** The private checkout of an isolated run, which may not have been made. */
  public PrivateCheckout checkout() {
    return checkout.get();
  }

  /** A worker is not told when its run rests, and so could not fill an overlay. */
  GitWorkspace openCheckout(boolean sandboxed) {
    if (mode == Mode.ISOLATED) {
      checkout().goOn(!entered);
      entered = true;
    }
    GitWorkspace opened = checkout().open(runId, sandboxed && mode == Mode.ISOLATED);
    main = opened;
    return opened;
  }

  /**
   * Comes before anyone hears that the run waits or has stopped, and must not keep it from that.
   */
  public void pause() {
    try {
      if (entered) {
        checkout().pause();
      }
    } catch (WorkbenchException e) {
      LOG.debug("This pause will be taken for a crash", e);
    }
  }

  /** A worker is not told when its run rests, so any time between its calls counts as a pause. */
  public <T> T betweenPauses(Supplier<T> call) {
    count(1);
    try {
      return call.get();
    } finally {
      count(-1);
    }
  }

  private void count(int more) {
    lock.lock();
    try {
      calls += more;
      if (calls == 0 && isolated()) {
        Uninterruptibles.sleepUninterruptibly(FILE_CLOCK_TICK);
        checkout().pause();
      } else if (calls == more && isolated()) {
        checkout().goOn(true);
      }
    } catch (WorkbenchException e) {
      LOG.debug("What the run writes meanwhile may keep its checkout", e);
    } finally {
      lock.unlock();
    }
  }

  boolean removeCheckoutIfDelivered() {
    main = null;
    return checkout().removeIfDelivered();
  }

  TreeCopies copies() {
    copied = true;
    return copies;
  }

  BranchDelivery branches(Consumer<Event> record) {
    return new BranchDelivery(runId, configured.orElseThrow(), checkout(), record);
  }

  /** Whether the run has a private checkout whose change goes to a branch. */
  boolean deliversBranch() {
    return isolated() && checkout().isForBranch();
  }

  List<String> setup() {
    return setup;
  }

  void publishDocuments() {
    if (main != null && isolated()) {
      checkout().publishDocuments();
    }
  }

  /** What a call has been paid for must not be lost to a document. The next one tries again. */
  void publishDocumentsQuietly() {
    try {
      publishDocuments();
    } catch (WorkbenchException e) {
      LOG.warn("{}", e.getMessage());
    }
  }

  /** From the user's tree to the checkout or worktree that a call works in, if it is in one. */
  Optional<Relocation> relocation(List<String> worktree) {
    if (dryRun || (worktree.isEmpty() && !isolated())) {
      return Optional.empty();
    }
    return Optional.of(new Relocation(workspace(List.of()).usersTop(), workspace(worktree).top()));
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
    if (configured.isPresent() && !dryRun && !isolated()) {
      workspace(List.of()).copyLaterChanges();
    }
  }

  /** Notes how the run leaves the user's folder. Failing at that must not change how it ends. */
  public void rest() {
    try {
      if (copied && mode != Mode.AS_FOUND) {
        copies.clear(runFolder());
      }
    } catch (IOException e) {
      LOG.warn("The run's clean copies could not be removed: {}", e.toString());
    }
    try {
      if (mode == Mode.ISOLATED && main != null && !JvmExit.begun()) {
        // The user may try the change in the checkout.
        new Overlays(runFolder()).fill();
      }
    } catch (IOException | WorkbenchException e) {
      LOG.warn("Outside the sandbox the checkout lacks its dependencies: {}", e.toString());
    }
    if (configured.isPresent() && !dryRun && !isolated() && main != null) {
      try {
        main.rest();
      } catch (WorkbenchException e) {
        LOG.debug("Edits during this rest will be copied, but not restored", e);
      }
    }
  }

  public Effects.Tree snapshot(List<String> worktree, Optional<String> since, boolean byCommand) {
    boolean ofCheckout = worktree.isEmpty() && isolated();
    if (ofCheckout && main == null && checkout().root().isEmpty()) {
      // Asking what a resume would repeat must not make a removed checkout again.
      return new Effects.Tree("", checkout().tree(), List.of(), List.of(), List.of());
    }
    GitWorkspace workspace =
        ofCheckout && main == null ? checkout().workspace() : workspace(worktree);
    GitWorkspace.Snapshot now = workspace.snapshot();
    if (ofCheckout && main != null) {
      checkout().saw(now.tree());
    }
    GitWorkspace.Writes writes =
        since
            .map(before -> workspace.written(before, now.state(), byCommand))
            .orElse(GitWorkspace.Writes.NONE);
    return new Effects.Tree(
        now.state(), now.tree(), writes.paths(), writes.gone(), writes.overwritten());
  }

  public Path root(List<String> worktree) {
    if ((!worktree.isEmpty() && !dryRun) || isolated()) {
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
      GitWorkspace workspace = main;
      if (workspace == null) {
        workspace =
            isolated()
                ? openCheckout(false)
                : GitWorkspace.open(root(List.of()), runFolder.get(), outputPaths);
        main = workspace;
      }
      for (String name : dryRun ? List.<String>of() : worktree) {
        workspace = workspace.openWorktree(name);
      }
      return workspace;
    } finally {
      lock.unlock();
    }
  }

  /** Whether a run without a workspace has put anything into the folder that it works in. */
  public boolean scratchHasFiles() {
    Path folder = scratch;
    String[] names = folder == null ? null : folder.toFile().list();
    return names != null && names.length > 0;
  }

  /** False for a run that has only a scratch folder. */
  boolean hasProject() {
    return configured.isPresent();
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
    return isolated() ? Optional.of(checkout().isolation(workspace(worktree))) : Optional.empty();
  }
}
