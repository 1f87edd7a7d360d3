package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Lists;
import io.agentworkbench.engine.internal.interpreter.Offer;
import io.agentworkbench.workspace.Delivery;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The copy of the user's tree that an isolated run works in, through its life: made, delivered,
 * removed, made again. Thread-safe. Trouble is a {@link WorkbenchException}.
 */
public final class PrivateCheckout {
  private record Opened(Origin origin, GitWorkspace workspace, Handover handover) {}

  private final Path root;
  private final RunFolder run;
  private final List<String> outputPaths;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Opened opened;
  private volatile @Nullable List<Path> projectGit;

  /** Touches nothing yet. {@code root} is the user's workspace. */
  public PrivateCheckout(Path root, Path runFolder, List<String> outputPaths) {
    this.root = root;
    this.outputPaths = outputPaths;
    run = Disk.attempt("find " + runFolder, () -> RunFolder.of(runFolder));
  }

  /** Whether the run of this folder has ever had one. */
  public static boolean isOf(Path runFolder) {
    return Files.exists(new RunFolder(runFolder).checkoutNote());
  }

  /** Makes it unless it is there, finishes what a crash cut short, and fetches the documents. */
  public GitWorkspace open(String runId, boolean withOverlays) {
    return exclusively(
        "make a private checkout of " + root,
        () -> {
          if (!present()) {
            make(withOverlays);
          }
          opened().handover.finish(runId);
          documents().publish();
          documents().fetch();
          return opened().workspace;
        });
  }

  private void make(boolean withOverlays) throws IOException {
    Path folder = Disk.real(root);
    GitWorkspace.checkUsable(folder, run);
    Optional<Repository> repository = Origin.repositoryAround(folder, run);
    Path project = repository.map(Repository::top).orElse(folder);
    String inside = repository.map(found -> found.prefixOf(folder)).orElse("");
    CheckoutNote note = CheckoutNote.read(run);
    boolean first = note.last.isEmpty();
    // Under its own name, since tools name things after it.
    Path top = run.checkout().resolve(project.getFileName());
    Survey survey;
    String start;
    try (Background<String> storing =
        new Background<>(() -> first ? run.store().createFor(repository, "") : note.last)) {
      survey =
          new Survey(
              project,
              repository,
              new Outputs(inside, repository.isPresent() ? List.of() : outputPaths));
      discard(note);
      copy(survey, project, top, withOverlays);
      start = storing.await();
    }
    Files.createDirectories(Names.resolve(top, inside));
    if (first) {
      Origin.Fresh fresh =
          Origin.ofCheckout(top, inside, project, survey.rules(), outputPaths, start, run);
      Disk.writeJson(run.origin(), fresh.origin());
      opened = opened(fresh.origin(), fresh.tracker());
      note.last = fresh.origin().baseline().digest();
      note.shared = note.last;
    } else {
      // Finished steps do not run again, so it must hold their work.
      opened().handover.intoCheckout(opened().workspace.digest(), note.last);
    }
    note.present = true;
    note.save(run);
  }

  private void copy(Survey survey, Path project, Path top, boolean withOverlays)
      throws IOException {
    Relocation relocation = new Relocation(project, top);
    try (Copier copier = new Copier()) {
      copier.folder(top);
      for (String path : survey.files()) {
        copier.file(
            Names.resolve(project, path),
            Names.resolve(top, path),
            survey.isLink(path)
                ? (original, copy) -> relocation.mendLink(copy)
                : (original, copy) -> {});
      }
      for (String path : survey.folders()) {
        copier.folder(Names.resolve(top, path));
      }

      new Supplies(project, top, copier)
          .copy(
              survey.ignored(), Optional.of(new Overlays(run.path())).filter(any -> withOverlays));
      GitCopy.makeAll(survey, project, top, copier);
      copier.await();
    }
  }

  /** Where a call works whose workspace, this one or a worktree of it, is given. */
  public Isolation isolation(GitWorkspace workspace) {
    return Disk.attempt(
        "find the repository of " + root,
        () -> {
          Origin origin = opened().origin;
          Path project = origin.project().orElseThrow();
          List<Path> git = projectGit;
          if (git == null) {
            git =
                Repository.at(project).stream()
                    .flatMap(found -> Stream.of(found.commonFolder(), found.gitFolder()))
                    .distinct()
                    .toList();
            projectGit = git;
          }
          return new Isolation(workspace.top(), origin.folder(), project, git);
        });
  }

  /** Notes the checkout's tree, to make it again from if the folder is removed. */
  public void saw(String tree) {
    exclusively(
        "note the state of the checkout",
        () -> {
          CheckoutNote note = CheckoutNote.read(run);
          if (!note.last.equals(tree)) {
            note.last = tree;
            note.save(run);
          }
          return tree;
        });
  }

  /** Writes the documents that have changed in the checkout to the user's project. */
  public void publishDocuments() {
    exclusively(
        "write the run's documents to " + root,
        () -> {
          if (present()) {
            documents().publish();
          }
          return root;
        });
  }

  /**
   * Tries to deliver the change. A call that comes again with its key gets the same answer.
   *
   * @param agreed whether these lines of the user's may go
   * @param artifacts files that are delivered even if git ignores them
   */
  public Offer offer(
      String runId,
      String key,
      Predicate<Map<String, List<String>>> agreed,
      List<String> artifacts) {
    return exclusively(
        "deliver the change to " + root,
        () -> {
          Offer offer = opened().handover.offer(runId, key, agreed);
          if (offer.delivery().filter(Delivery::delivered).isPresent() && !artifacts.isEmpty()) {
            deliverIgnored(artifacts);
          }
          return offer;
        });
  }

  /** Whether its change goes to a branch, and not to the user's tree. */
  public boolean isForBranch() {
    return Files.exists(run.branchNote());
  }

  /** Work on the branches of its change. */
  public interface BranchWork<T> {
    T on(BranchHandover branches) throws IOException;
  }

  /** Does such work alone. Trouble is a message that begins "Could not {@code what}". */
  public <T> T withBranches(String what, BranchWork<T> work) {
    return exclusively(what, () -> work.on(branches()));
  }

  /** For a run that has stopped on a merged result, whose cause the user may have mended since. */
  public void catchUp(String runId) {
    exclusively(
        "merge " + root + " into the checkout",
        () -> {
          opened().handover.catchUp(runId);
          return root;
        });
  }

  /** Takes in what the user has made of a delivered change, unless more waits to be delivered. */
  public void follow(String runId) {
    exclusively(
        "bring the checkout up to date",
        () -> {
          if (undelivered()) {
            return root;
          }
          if (isForBranch()) {
            branches().takeInBranch();
          } else {
            opened().handover.takeInTree(runId);
          }
          return root;
        });
  }

  private BranchHandover branches() throws IOException {
    return new BranchHandover(opened().origin, run, opened().workspace, opened().handover);
  }

  private void deliverIgnored(List<String> artifacts) throws IOException {
    Origin origin = opened().origin;
    Path project = origin.project().orElseThrow();
    Set<String> counted = run.store().paths(CheckoutNote.read(run).shared);
    Swap swap = new Swap(project, Backup.unusedFolder(run.delivery().resolve("replaced")));
    for (String path : Lists.transform(artifacts, artifact -> origin.inside() + artifact)) {
      Path file = Names.resolve(origin.folder(), path);
      if (!counted.contains(path)
          && Swap.obstacle(origin.folder(), path).isEmpty()
          && Swap.obstacle(project, path).isEmpty()
          && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && !Stat.sameContent(file, Names.resolve(project, path))) {
        swap.put(path, file);
      }
    }
  }

  /** Its workspace, if the folder is there. */
  public Optional<Path> root() {
    return exclusively(
        "find the checkout",
        () -> present() ? Optional.of(opened().workspace.root()) : Optional.empty());
  }

  /** The run's own change, delivered or not. */
  public List<FileChange> changes() {
    return exclusively(
        "list the changes in the checkout",
        () -> {
          String tree = look();
          return tree.isEmpty()
              ? List.<FileChange>of()
              : opened().workspace.changesBetween(opened().origin.baseline().digest(), tree);
        });
  }

  /** Whether the run has a change that the user's tree has not been given. */
  public boolean undelivered() {
    return exclusively(
        "look at the checkout",
        () -> {
          CheckoutNote note = CheckoutNote.read(run);
          return note.pending.isPresent() || !look().equals(note.shared);
        });
  }

  /**
   * Says that the run has stopped working in it, so that what is written from now on is a person's.
   */
  public void pause() {
    exclusively(
        "note that the run pauses",
        () -> {
          if (present()) {
            handwork().pause();
          }
          return root;
        });
  }

  /**
   * Ends such a pause.
   *
   * @param mayHaveCrashed whether there may have been one that nobody announced
   */
  public void goOn(boolean mayHaveCrashed) {
    exclusively(
        "look at the checkout",
        () -> {
          if (present() && (mayHaveCrashed || handwork().paused())) {
            handwork().gather(opened().workspace.ignored());
            handwork().goOn();
          }
          return root;
        });
  }

  /**
   * The ignored files, commits and stashes that a person has made in it, and that nothing else has.
   */
  public List<String> madeByHand() {
    return exclusively(
        "look at the checkout",
        () -> {
          if (!present()) {
            return List.<String>of();
          }
          if (handwork().paused()) {
            handwork().gather(opened().workspace.ignored());
          }
          return handwork().onlyHere();
        });
  }

  private Handwork handwork() throws IOException {
    return new Handwork(opened().origin, run);
  }

  /** Removes the folder unless it holds work, and gives whether it did. */
  public boolean removeIfDelivered() {
    return exclusively(
        "remove the checkout",
        () -> {
          if (undelivered() || !GitWorkspace.changedWorktrees(run.path()).isEmpty()) {
            return false;
          }
          publishDocuments();
          if (!madeByHand().isEmpty()) {
            return false;
          }
          CheckoutNote note = CheckoutNote.read(run);
          note.last = note.shared;
          discard(note);
          return true;
        });
  }

  private void discard(CheckoutNote note) throws IOException {
    note.present = false;
    note.save(run);
    opened = null;
    new Overlays(run.path()).discard();
    if (!note.last.isEmpty()) {
      run.store().large().takeFromCheckout();
    }
    Disk.delete(run.checkout());
    Disk.delete(run.handwork());
    Disk.delete(run.caches());
    Disk.delete(run.updates());
    Disk.delete(run.documents());
    Disk.delete(run.setUp());
  }

  /** Its tree now or, if the folder is gone, when it was last looked at. */
  public String tree() {
    return exclusively("read the checkout", this::look);
  }

  /** For reading one that has been made. */
  public GitWorkspace workspace() {
    return exclusively("open the checkout", () -> opened().workspace);
  }

  private String look() throws IOException {
    return present() ? opened().workspace.digest() : CheckoutNote.read(run).last;
  }

  private boolean present() throws IOException {
    return CheckoutNote.read(run).present && Files.isDirectory(opened().origin.folder());
  }

  private Documents documents() throws IOException {
    Origin origin = opened().origin;
    return new Documents(origin.folder(), origin.project().orElseThrow(), origin.inside(), run);
  }

  private Opened opened() throws IOException {
    Opened known = opened;
    if (known == null) {
      Origin origin = Disk.readJson(run.origin(), Origin.class);
      known = opened(origin, origin.tracker(run.store()));
      opened = known;
    }
    return known;
  }

  private Opened opened(Origin origin, Tracker tracker) {
    GitWorkspace workspace = new GitWorkspace(origin.root(), origin, tracker, run);
    return new Opened(origin, workspace, new Handover(origin, run, workspace));
  }

  private <T> T exclusively(String what, Disk.Work<T> work) {
    return Disk.attempt(what, () -> Disk.locked(lock, work));
  }
}
