package io.agentworkbench.engine.internal.local;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Offer;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.QuestionBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.perform.ConfinedFiles;
import io.agentworkbench.engine.internal.perform.Workplaces;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.engine.internal.workspace.GitWorkspace;
import io.agentworkbench.engine.internal.workspace.PrivateCheckout;
import io.agentworkbench.engine.internal.workspace.TreeLock;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.workspace.Delivery;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and removes stored runs, whoever drives them. */
public final class Archive {
  private static final Logger LOG = LoggerFactory.getLogger(Archive.class);

  /** A run's artifacts as of its event {@code last}. */
  private record Index(RunEvent last, List<Artifact> artifacts, Supplier<Path> root) {}

  private final Engine engine;
  private final Queries queries;

  /** Of the run last asked about, since a report reads all its artifacts one after another. */
  private volatile @Nullable Index index;

  public Archive(Engine engine) {
    this.engine = engine;
    queries = new Queries(engine.store(), this::result);
  }

  public Queries queries() {
    return queries;
  }

  public List<RunEvent> events(String id, long after) {
    return engine.store().read(id, after);
  }

  /**
   * The run's ledger, with the replies, signals and notes that were posted and are not yet in its
   * journal.
   */
  Ledger ledger(String id) {
    return ledger(id, List.of());
  }

  private Ledger ledger(String id, List<RunEvent> read) {
    List<RunEvent> later = engine.store().read(id, read.size());
    Ledger ledger = Ledger.of(id, read.isEmpty() ? later : read);
    if (!read.isEmpty()) {
      later.forEach(ledger::apply);
    }
    Map<String, String> posts = engine.store().posts(id);
    if (!ledger.waits().schemas().isEmpty()) {
      // A signal's post is removed once the journal has it, which may have been just now.
      engine.store().read(id, ledger.sequence()).forEach(ledger::apply);
    }
    if (!posts.isEmpty()) {
      SignalPosts.among(posts).values().forEach(ledger.waits()::received);
      Posts.notes(posts).forEach(note -> ledger.notes().added(note, engine.clock().now()));
      for (QuestionBook.Entry open : ledger.questions().waiting()) {
        Posts.replyTo(open.question(), posts)
            .ifPresent(answered -> ledger.questions().answered(answered, engine.clock().now()));
      }
    }
    return ledger;
  }

  public RunResult<JsonNode> result(String id) {
    return result(id, List.of());
  }

  /** {@code read} are its first events, which are not read again. */
  public RunResult<JsonNode> result(String id, List<RunEvent> read) {
    // Asked first, so that a run which ends in between is not taken for one that crashed.
    boolean held = engine.store().held(id);
    return ledger(id, read).picture(Shape.json(), held ? RunStatus.RUNNING : RunStatus.SUSPENDED);
  }

  public List<RunResult<JsonNode>> runs() {
    return engine.store().runs().stream()
        .flatMap(id -> queries.read(id).stream())
        .sorted(
            Comparator.<RunResult<JsonNode>, Instant>comparing(RunResult::started)
                .thenComparing(RunResult::runId))
        .toList();
  }

  public byte[] artifact(String id, String path) {
    Index run = index(id);
    Artifact artifact =
        run.artifacts().stream()
            .filter(candidate -> candidate.path().equals(path))
            .findFirst()
            .orElseThrow(
                () ->
                    new WorkbenchException(
                        "Run '"
                            + id
                            + "' has no artifact '"
                            + path
                            + "'. It has: "
                            + Texts.list(run.artifacts().stream().map(Artifact::path).toList())
                            + "."));
    try {
      return artifact.inWorkspace()
          ? ConfinedFiles.read(run.root().get(), path)
          : engine.services().artifacts().read(id, path);
    } catch (IOException e) {
      throw new WorkbenchException(
          "The artifact '" + path + "' of run '" + id + "' cannot be read: " + e, e);
    }
  }

  private Index index(String id) {
    Index known = index;
    if (known == null
        || !known.last.runId().equals(id)
        || !events(id, known.last.sequence() - 1).equals(List.of(known.last))) {
      List<RunEvent> history = events(id, 0);
      Ledger run = Ledger.of(id, history);
      known = new Index(history.getLast(), run.deliverables().artifacts(), root(run));
      index = known;
    }
    return known;
  }

  public List<FileChange> changes(String id) {
    Ledger run = ledger(id);
    if (run.isolated()) {
      return engine.places(run).checkout().changes();
    }
    return run.guarded() ? engine.places(run).workspace(List.of()).changes() : List.of();
  }

  /** Where the files that a run has written in its workspace are. */
  private Supplier<Path> root(Ledger run) {
    Workplaces places = engine.places(run);
    return () ->
        run.isolated()
            ? places
                .checkout()
                .root()
                .orElseGet(() -> Path.of(run.start().workspace().orElseThrow()))
            : places.root(List.of());
  }

  public List<String> apply(String id, boolean removingLines) {
    Ledger run = ledger(id);
    if (!run.isolated()) {
      throw new ConflictException(
          "Run '" + id + "' has no private checkout. What it changed is in its workspace already.");
    }
    if (engine.store().held(id)) {
      throw new ConflictException(
          "Run '" + id + "' is being driven. Wait for it to stop, or cancel it.");
    }
    PrivateCheckout checkout = engine.places(run).checkout();
    if (!checkout.undelivered()) {
      return List.of();
    }
    if (!run.deliverables().branches().isEmpty()) {
      throw new ConflictException(
          "What run '%s' has left builds on its branch %s, and not on your tree. Resume the run to add it there."
              .formatted(id, run.deliverables().branches().getLast().name()));
    }
    ProcessGroup.endAbandoned(engine.store().folder(id));
    Path folder = checkout.open(id, false).root();
    while (true) {
      Offer offer =
          checkout.offer(id, UUID.randomUUID().toString(), lines -> removingLines, List.of());
      Delivery delivery =
          offer
              .delivery()
              .orElseThrow(
                  () ->
                      new ConflictException(
                          "Nothing was applied, since the change removes lines that exist only in your uncommitted work. Force it if they may go.\n"
                              + offer.describeRemovals()));
      if (delivery.delivered()) {
        return delivery.paths();
      }
      if (delivery.status() == Delivery.Status.CONFLICT) {
        throw new ConflictException(
            "Nothing was applied, since the change conflicts with your tree in %s. Settle the conflict markers and *%s files in %s, and apply it again."
                .formatted(Texts.list(delivery.paths()), Delivery.ASIDE, folder));
      }
    }
  }

  public List<String> restore(String id, List<String> paths) {
    Ledger run = ledger(id);
    if (!run.guarded()) {
      throw new WorkbenchException(
          "Run '" + id + "' had no workspace, or was a dry run, so it holds nothing to restore.");
    }
    TreeLock lock = TreeLock.acquire(Path.of(run.start().workspace().orElseThrow()), id);
    try (lock) {
      return GitWorkspace.reopen(engine.store().folder(id))
          .map(workspace -> workspace.restore(paths))
          .orElse(List.of());
    }
  }

  public void delete(String id) {
    if (engine.store().held(id)) {
      throw new ConflictException(
          "Run '" + id + "' is being driven. Cancel it before deleting it.");
    }
    Path folder = engine.store().folder(id);
    // Nobody could find them once their notes are gone.
    ProcessGroup.endAbandoned(folder);
    List<Path> changed = GitWorkspace.changedWorktrees(folder);
    if (!changed.isEmpty()) {
      throw new ConflictException(
          "Run '"
              + id
              + "' has worktrees with changes: "
              + changed
              + ". Integrate or remove them before deleting it.");
    }
    try {
      engine.services().artifacts().delete(id);
    } catch (IOException e) {
      throw new WorkbenchException("The artifacts of run '" + id + "' cannot be deleted: " + e, e);
    }
    GitWorkspace.release(folder);
    engine.store().delete(id);
    index = null;
  }

  public List<String> prune(Duration olderThan, Predicate<? super RunResult<JsonNode>> among) {
    Instant cutoff = engine.clock().now().minus(olderThan);
    EnumSet<RunStatus> unfinished =
        EnumSet.of(RunStatus.RUNNING, RunStatus.WAITING, RunStatus.SUSPENDED);
    RunQuery candidates =
        RunQuery.all()
            .withStatus(EnumSet.complementOf(unfinished))
            .startedBefore(cutoff.plusNanos(1));
    // Each goes right after it is judged, or one that is resumed meanwhile would go too.
    return queries.all(candidates).reversed().stream()
        .filter(run -> !run.updated().isAfter(cutoff))
        .flatMap(run -> queries.read(run.runId()).stream())
        .filter(
            run ->
                !unfinished.contains(run.status())
                    && run.questions().isEmpty()
                    // Its copy may be all that is left of what an agent overwrote.
                    && run.failures().stream()
                        .noneMatch(failure -> failure.kind() == Failure.Kind.BREACH)
                    && !run.updated().isAfter(cutoff))
        .filter(among)
        .map(RunResult::runId)
        .filter(id -> !engine.store().held(id) && !holdsOnlyCopy(id) && deleted(id))
        .toList();
  }

  /** False if someone else has just deleted it or taken it up, as when all instances prune. */
  private boolean deleted(String id) {
    try {
      delete(id);
      return true;
    } catch (UnknownRunException | ConflictException e) {
      LOG.debug("Run {} is not pruned here. {}", id, e.getMessage());
      return false;
    }
  }

  private static boolean holdsWork(PrivateCheckout checkout) {
    return checkout.undelivered() || !checkout.madeByHand().isEmpty();
  }

  private static boolean holdsFile(Path folder) {
    try (Stream<Path> entries = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      return entries.anyMatch(entry -> !Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS));
    } catch (IOException | UncheckedIOException e) {
      throw new WorkbenchException(folder + " cannot be read: " + e, e);
    }
  }

  private boolean holdsOnlyCopy(String id) {
    try {
      Path folder = engine.store().folder(id);
      Ledger run = ledger(id);
      return !GitWorkspace.changedWorktrees(folder).isEmpty()
          || holdsFile(folder.resolve(ActionContext.SET_ASIDE))
          || (run.isolated() && holdsWork(engine.places(run).checkout()))
          || GitWorkspace.reopen(folder)
              .filter(workspace -> !workspace.onlyCopies().isEmpty())
              .isPresent();
    } catch (UnknownRunException deletedMeanwhile) {
      return true;
    } catch (WorkbenchException e) {
      LOG.warn("Run {} is kept, as nobody can tell what it holds. {}", id, e.getMessage());
      return true;
    }
  }
}
