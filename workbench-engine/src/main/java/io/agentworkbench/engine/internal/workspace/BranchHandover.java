package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Lists;
import io.agentworkbench.engine.internal.interpreter.Offer;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.workspace.Delivery;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Carries a private checkout's change to branches of the user's repository, and never to their
 * tree. A commit is made only of files that the checkout has held as they are. A crash may cut it
 * anywhere.
 */
public final class BranchHandover {
  /**
   * One commit to be.
   *
   * @param name for its branch, if that is new. A number is added to one that is taken.
   * @param digest its files; the last layer has the checkout's instead
   */
  public record Layer(String name, String message, String digest) {}

  private static final int MOST_REWRITES = 2;

  private final Origin origin;
  private final RunFolder run;
  private final ObjectStore store;
  private final GitWorkspace checkout;
  private final Handover handover;
  private final CommitTrees trees;
  private final Git git;

  BranchHandover(Origin origin, RunFolder run, GitWorkspace checkout, Handover handover)
      throws IOException {
    this.origin = origin;
    this.run = run;
    this.checkout = checkout;
    this.handover = handover;
    store = run.store();
    Path project = origin.project().orElseThrow();
    Repository users =
        Repository.at(project)
            .orElseThrow(() -> new IOException(project + " is not a git repository any more."));
    trees = new CommitTrees(origin, run, users);
    git = users.git().withoutHooks();
  }

  /**
   * Notes the commit that the run starts from.
   *
   * @param alone whether the user's uncommitted work is to leave the checkout now
   * @return the files that have left it
   */
  public List<String> begin(boolean alone) throws IOException {
    if (Files.exists(run.branchNote())) {
      return List.of();
    }
    BranchNote branch = new BranchNote();
    branch.base =
        origin
            .baseline()
            .commit()
            .orElseThrow(() -> new IOException("there is no commit to branch from."));
    branch.commit = branch.base;
    branch.tree = trees.first(branch.base);
    CheckoutNote note = CheckoutNote.read(run);
    if (alone && !note.shared.equals(branch.tree)) {
      takeIn(note, branch.tree);
    }
    branch.save(run);
    return alone ? shown(paths(origin.baseline().digest(), branch.tree)) : List.of();
  }

  /** The user's branch that the run began on. */
  public Optional<String> baseBranch() {
    return origin.baseline().branch();
  }

  /** The user's commit below the run's own. */
  public String base() throws IOException {
    return BranchNote.read(run).base;
  }

  /** The commit of each branch so far, the lowest first. */
  public SequencedMap<String, String> branches() throws IOException {
    SequencedMap<String, String> commits = new LinkedHashMap<>();
    BranchNote.read(run).branches.forEach(branch -> commits.put(branch.name(), branch.commit()));
    return commits;
  }

  /**
   * For a run that has stopped without the user's uncommitted work, which they may have committed
   * since, or before it changed anything, so that the cause was theirs to mend.
   *
   * @param alone as for {@link #begin}
   */
  public void catchUp(String runId, boolean alone) throws IOException {
    BranchNote branch = BranchNote.read(run);
    CheckoutNote note = CheckoutNote.read(run);
    boolean unchanged = checkout.digest().equals(note.shared);
    if (!(branch.parted || unchanged)
        || !branch.branches.isEmpty()
        || !branch.pending.isEmpty()
        || !handover.openConflicts(note).isEmpty()) {
      return;
    }
    String tip =
        git.commit(baseBranch().map(name -> "refs/heads/" + name).orElse("HEAD"))
            .orElse(branch.base);
    if (!tip.equals(branch.base)) {
      branch.tree = trees.later(branch.tree, branch.commit, tip);
      branch.base = tip;
      branch.commit = tip;
      branch.save(run);
    }
    if (unchanged && !alone) {
      handover.catchUp(runId);
    } else if (!note.shared.equals(branch.tree) && clashes(note.shared, branch.tree).isEmpty()) {
      takeIn(note, branch.tree);
    }
  }

  /** Commits the change, unless the checkout must first be verified in another state. */
  public Offer offer(String key, List<Layer> layers) throws IOException {
    BranchNote branch = BranchNote.read(run);
    moveBranches(branch);
    CheckoutNote note = CheckoutNote.read(run);
    if (note.key.equals(key) && note.answer.isPresent()) {
      return note.answer.get();
    }
    List<String> open = handover.openConflicts(note);
    if (!open.isEmpty()) {
      return Offer.of(Delivery.Status.CONFLICT, open, note.laps);
    }
    String own = checkout.digest();
    if (branch.branches.isEmpty() && own.equals(note.shared)) {
      return Offer.of(Delivery.Status.DELIVERED, List.of(), 0);
    }
    follow(branch);
    if (!note.shared.equals(branch.tree)) {
      return align(branch, note, key);
    }
    List<String> changed = shown(paths(note.shared, own));
    Optional<String> rewritten = changed.isEmpty() ? Optional.empty() : commit(branch, layers, own);
    if (rewritten.isEmpty()) {
      return Offer.of(Delivery.Status.DELIVERED, changed, 0);
    }
    // The answer comes first, so that no crash lets the hooks' version pass for a verified one.
    note.key = key;
    note.laps++;
    Offer offer =
        handover.done(
            note,
            Offer.of(Delivery.Status.REWRITTEN, shown(paths(own, rewritten.get())), note.laps));
    handover.intoCheckout(own, rewritten.get());
    return offer;
  }

  /** Brings a checkout that has delivered all to where the run's branch is now. */
  void takeInBranch() throws IOException {
    BranchNote branch = BranchNote.read(run);
    CheckoutNote note = CheckoutNote.read(run);
    if (!branch.branches.isEmpty()) {
      follow(branch);
      if (!note.shared.equals(branch.tree)) {
        takeIn(note, branch.tree);
      }
    }
  }

  /** A later change goes on top of what the user has made of the branch. */
  private void follow(BranchNote branch) throws IOException {
    if (branch.branches.isEmpty()) {
      return;
    }
    BranchNote.Move top = branch.branches.getLast();
    String tip =
        git.commit("refs/heads/" + top.name())
            .orElseThrow(
                () ->
                    new IOException(
                        "the run's branch is gone. Bring it back with `git branch %s %s`, and resume. If it has been merged, start a new run instead."
                            .formatted(top.name(), top.commit())));
    if (!tip.equals(branch.commit)) {
      branch.tree = trees.later(branch.tree, branch.commit, tip);
      branch.commit = tip;
      branch.branches.set(
          branch.branches.size() - 1, new BranchNote.Move(top.name(), top.commit(), tip));
      branch.save(run);
    }
  }

  /** Makes the checkout the commit that the change goes on, plus the change. */
  private Offer align(BranchNote branch, CheckoutNote note, String key) throws IOException {
    if (!branch.branches.isEmpty()) {
      note.key = key;
      return takeIn(note, branch.tree);
    }
    branch.parted = true;
    branch.save(run);
    List<String> needed = clashes(note.shared, branch.tree);
    // Where the user has committed since, the conflict is one to mend like any other.
    needed.removeAll(paths(trees.first(origin.baseline().commit().orElseThrow()), branch.tree));
    if (!needed.isEmpty()) {
      throw new IOException(
          "it builds on your uncommitted work in %s, which the branch will not have. Commit that work and resume, or apply the change to your tree."
              .formatted(Texts.list(shown(needed))));
    }
    note.key = key;
    Offer offer = takeIn(note, branch.tree);
    Delivery merged = offer.delivery().orElseThrow();
    return merged.status() == Delivery.Status.MOVED
        ? handover.done(note, Offer.of(Delivery.Status.ALONE, merged.paths(), note.laps))
        : offer;
  }

  private Offer takeIn(CheckoutNote note, String tree) throws IOException {
    note.answer = Optional.empty();
    note.pending = Optional.of(new CheckoutNote.Pending(checkout.digest(), tree, false));
    note.save(run);
    return handover.update(note);
  }

  /** The files in which the step between two trees does not merge with the change. */
  private List<String> clashes(String from, String to) throws IOException {
    String own = checkout.digest();
    Set<String> both = paths(from, to);
    both.retainAll(paths(from, own));
    both.retainAll(paths(own, to));
    List<String> clashes = new ArrayList<>();
    Path scratch = Files.createTempDirectory(run.path(), "trial");
    try {
      for (String tree : both.isEmpty() ? List.<String>of() : List.of(own, from, to)) {
        store.extract(
            tree,
            store.paths(tree).stream().filter(both::contains).toList(),
            scratch.resolve(tree));
      }
      for (String path : both) {
        List<Path> sides =
            Stream.of(own, from, to)
                .map(tree -> Names.resolve(scratch.resolve(tree), path))
                .toList();
        if (!sides.stream().allMatch(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
            || !store.mergeInto(sides.get(0), sides.get(1), sides.get(2))) {
          clashes.add(path);
        }
      }
    } finally {
      Disk.delete(scratch);
    }
    return clashes;
  }

  /** Gives the hooks' version of the change if they rewrote it, and then no branch has moved. */
  private Optional<String> commit(BranchNote branch, List<Layer> layers, String own)
      throws IOException {
    boolean adding = !branch.branches.isEmpty();
    if (adding) {
      String name = branch.branches.getLast().name();
      git.requireNoRebaseOf(List.of(name));
      Optional<String> tree = git.treeOn(name);
      if (tree.isPresent()) {
        throw new IOException(
            "%s is checked out in %s, whose HEAD and files a run leaves alone. Switch to another branch there, and resume."
                .formatted(name, tree.get()));
      }
    }
    List<BranchNote.Move> moves = new ArrayList<>();
    String parent = branch.commit;
    String from = branch.tree;
    StringBuilder joined = new StringBuilder();
    try (Committer committer = new Committer(trees, parent)) {
      for (int i = adding ? layers.size() - 1 : 0; i < layers.size(); i++) {
        Layer layer = layers.get(i);
        boolean last = i == layers.size() - 1;
        String to = last ? withUncounted(from, own) : layer.digest();
        if (!store.holds(to)) {
          throw new IOException("'" + to + "' is not a digest that this run has taken.");
        }
        Committer.Result result = committer.commit(parent, from, to, layer.message() + joined);
        if (result instanceof Committer.Made(String commit)) {
          if (!commit.equals(parent)) {
            moves.add(
                adding
                    ? new BranchNote.Move(branch.branches.getLast().name(), parent, commit)
                    : new BranchNote.Move(unused(layer.name(), moves), "", commit));
          }
          parent = commit;
          from = to;
          joined.setLength(0);
        } else if (last) {
          return Optional.of(rewritten(branch, result));
        } else {
          // Only the checkout can be verified again, so this part goes with the next.
          joined.append("\nAlso: ").append(layer.message().lines().findFirst().orElse(""));
        }
      }
    }
    branch.rewrites = 0;
    branch.pending = moves;
    branch.pendingTree = own;
    branch.save(run);
    moveBranches(branch);
    return Optional.empty();
  }

  /** A file that the user has committed since, against the run's ignore rules, is not deleted. */
  private String withUncounted(String from, String own) throws IOException {
    List<ObjectStore.Difference> differences = store.differences(from, own);
    Set<String> renamed =
        differences.stream()
            .filter(it -> it.kind() == FileChange.Kind.ADDED)
            .map(it -> it.path().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    return trees.with(
        own,
        differences.stream()
            .filter(it -> it.kind() == FileChange.Kind.DELETED)
            .map(ObjectStore.Difference::path)
            .filter(
                path ->
                    !renamed.contains(path.toLowerCase(Locale.ROOT))
                        && Files.isRegularFile(
                            Names.resolve(origin.folder(), path), LinkOption.NOFOLLOW_LINKS))
            .toList(),
        origin.folder());
  }

  private String rewritten(BranchNote branch, Committer.Result result) throws IOException {
    branch.rewrites =
        result instanceof Committer.Rewritten ? (branch.rewrites + 1) % (MOST_REWRITES + 1) : 0;
    branch.save(run);
    if (result instanceof Committer.Rewritten(String tree) && branch.rewrites > 0) {
      return tree;
    }
    throw new IOException(
        result instanceof Committer.Rejected(String reason)
            ? "no commit was made. Mend your hooks, your signing key or the run's checkout, and resume.\n"
                + reason
            : "your commit hooks rewrite it each time, so no commit would be what was checked. Mend them and resume, or apply the change to your tree.");
  }

  private String unused(String wish, List<BranchNote.Move> earlier) throws IOException {
    List<String> taken = new ArrayList<>(Lists.transform(earlier, BranchNote.Move::name));
    // A disk may not tell names apart by case.
    git.text("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        .lines()
        .forEach(
            ref ->
                taken.add(
                    ref.replaceFirst("^refs/(heads|remotes/[^/]+)/", "").toLowerCase(Locale.ROOT)));
    // Git keeps no branch below another.
    String stem =
        taken.stream().anyMatch(name -> wish.startsWith(name + "/"))
            ? wish.replace('/', '-')
            : wish;
    return IntStream.iterate(1, n -> n + 1)
        .mapToObj(n -> n == 1 ? stem : stem + "-" + n)
        .filter(name -> taken.stream().noneMatch(other -> Names.within(other, name)))
        .findFirst()
        .orElseThrow();
  }

  /** Writes the refs that have been noted, also after a crash. */
  private void moveBranches(BranchNote branch) throws IOException {
    if (branch.pendingTree.isEmpty()) {
      return;
    }
    String tree = branch.pendingTree;
    List<BranchNote.Move> moves = branch.pending;
    branch.pendingTree = "";
    branch.pending = List.of();
    for (BranchNote.Move move : moves) {
      String ref = "refs/heads/" + move.name();
      try {
        if (!git.isAncestor(move.commit(), ref)) {
          git.text(
              "update-ref",
              "--create-reflog",
              "-m",
              "commit: delivered by Workbench",
              ref,
              move.commit(),
              move.before());
        }
      } catch (Git.Refusal overtaken) {
        branch.save(run);
        throw new IOException(
            "the branch %s could not be written. Resume to try again.\n%s"
                .formatted(move.name(), overtaken.getMessage()),
            overtaken);
      }
    }
    CheckoutNote note = CheckoutNote.read(run);
    note.shared = tree;
    note.last = tree;
    note.conflicts = List.of();
    note.laps = 0;
    note.save(run);
    for (BranchNote.Move move : moves) {
      branch.branches.removeIf(old -> old.name().equals(move.name()));
      branch.branches.add(move);
      branch.commit = move.commit();
    }
    branch.tree = tree;
    branch.save(run);
  }

  private Set<String> paths(String from, String to) throws IOException {
    return new TreeSet<>(
        Lists.transform(store.differences(from, to), ObjectStore.Difference::shown));
  }

  private List<String> shown(Collection<String> paths) {
    return paths.stream().map(origin::shown).sorted().toList();
  }
}
