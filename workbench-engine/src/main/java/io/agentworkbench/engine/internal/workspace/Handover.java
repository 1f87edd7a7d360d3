package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.agentworkbench.engine.internal.interpreter.Offer;
import io.agentworkbench.workspace.Delivery;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Carries changes between a private checkout and the user's tree. A crash may cut it anywhere. */
final class Handover {

  private final Origin origin;
  private final RunFolder run;
  private final ObjectStore store;
  private final GitWorkspace checkout;
  private final Path project;
  private final Tracker theirs;

  Handover(Origin origin, RunFolder run, GitWorkspace checkout) {
    this.origin = origin;
    this.run = run;
    this.checkout = checkout;
    store = run.store();
    project = origin.project().orElseThrow();
    theirs = origin.tracker(project, store, origin.baseline().digest());
  }

  /**
   * Delivers the checkout's change or, if the user's tree has moved, merges that into the checkout.
   *
   * @param agreed whether these lines of the user's may go
   */
  Offer offer(String runId, String key, Predicate<Map<String, List<String>>> agreed)
      throws IOException {
    finish(runId);
    CheckoutNote note = CheckoutNote.read(run);
    if (note.key.equals(key) && note.answer.isPresent()) {
      return note.answer.get();
    }
    List<String> open = openConflicts(note);
    String own = checkout.digest();
    if (!open.isEmpty() || own.equals(note.shared)) {
      return Offer.of(
          open.isEmpty() ? Delivery.Status.DELIVERED : Delivery.Status.CONFLICT, open, note.laps);
    }
    String held = note.held;
    note.held = "";
    if (!held.isEmpty() && !held.equals(own)) {
      note.key = key;
      return done(note, Offer.of(Delivery.Status.MOVED, shown(paths(held, own)), note.laps));
    }
    TreeLock lock = TreeLock.forDelivery(project, runId);
    try (lock) {
      String tree = theirs.scan().tree();
      boolean delivers = paths(note.shared, tree).isEmpty();
      Map<String, List<String>> removals = delivers ? removals(note.shared, own) : Map.of();
      if (!removals.isEmpty() && !agreed.test(removals)) {
        note.held = own;
        note.save(run);
        return new Offer(Optional.empty(), removals, note.laps);
      }
      note.key = key;
      note.answer = Optional.empty();

      note.pending = Optional.of(new CheckoutNote.Pending(own, tree, delivers));
      note.save(run);
      if (delivers) {
        return deliver(note);
      }
    }
    return update(note);
  }

  /**
   * Merges the user's tree in, if an earlier merge still waits to be delivered. Also if the run has
   * changed nothing, as a review has not: it is about that tree, so that is where its cause is
   * mended.
   */
  void catchUp(String runId) throws IOException {
    CheckoutNote note = CheckoutNote.read(run);
    if ((note.laps == 0 && !checkout.digest().equals(checkout.updated(origin.baseline().digest())))
        || !openConflicts(note).isEmpty()) {
      return;
    }
    takeInTree(runId);
  }

  /** Merges the user's tree into the checkout, if that has moved. */
  void takeInTree(String runId) throws IOException {
    CheckoutNote note = CheckoutNote.read(run);
    String tree;
    TreeLock lock = TreeLock.forDelivery(project, runId);
    try (lock) {
      tree = theirs.scan().tree();
    }
    if (!tree.equals(note.shared)) {
      note.pending = Optional.of(new CheckoutNote.Pending(checkout.digest(), tree, false));
      note.save(run);
      update(note);
    }
  }

  List<String> openConflicts(CheckoutNote note) throws IOException {
    List<String> open = new ArrayList<>();
    for (String path : note.conflicts) {
      if (Conflicts.isOpen(origin.folder(), path)) {
        open.add(origin.shown(path));
      }
    }
    return open;
  }

  /** Finishes a merge that a crash has cut short. */
  void finish(String runId) throws IOException {
    CheckoutNote note = CheckoutNote.read(run);
    if (note.pending.isPresent() && note.pending.get().delivers()) {
      TreeLock lock = TreeLock.forDelivery(project, runId);
      try (lock) {
        deliver(note);
      }
    } else if (note.pending.isPresent()) {
      intoCheckout(checkout.digest(), note.pending.get().own());
      update(note);
    }
  }

  /** The user's tree must be locked. */
  private Offer deliver(CheckoutNote note) throws IOException {
    CheckoutNote.Pending pending = note.pending.orElseThrow();

    List<ObjectStore.Difference> conflicts;
    try {
      conflicts =
          new Merge(store, note.shared, pending.own(), project, run.delivery()).applyFiles();
    } catch (IOException undone) {
      note.pending = Optional.empty();
      boolean interrupted = Thread.interrupted();
      try {
        note.save(run);
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
      throw undone;
    }
    if (!conflicts.isEmpty()) {
      // The user has saved one just now, or an ignored file is in the way.
      return done(
          note,
          Offer.of(
              Delivery.Status.CONFLICT,
              shown(Lists.transform(conflicts, ObjectStore.Difference::shown)),
              note.laps));
    }
    Offer offer =
        Offer.of(Delivery.Status.DELIVERED, shown(paths(note.shared, pending.own())), note.laps);
    note.deliveries.add(new CheckoutNote.Update(note.shared, pending.own()));
    note.shared = pending.own();
    note.last = pending.own();
    note.conflicts = List.of();
    note.laps = 0;
    return done(note, offer);
  }

  Offer update(CheckoutNote note) throws IOException {
    String tree = note.pending.orElseThrow().theirs();
    note.conflicts = intoCheckout(note.shared, tree);
    note.laps++;
    Offer offer =
        note.conflicts.isEmpty()
            ? Offer.of(Delivery.Status.MOVED, shown(paths(note.shared, tree)), note.laps)
            : Offer.of(Delivery.Status.CONFLICT, shown(note.conflicts), note.laps);
    note.updates.add(new CheckoutNote.Update(note.shared, tree));
    note.shared = tree;
    note.last = checkout.digest();
    return done(note, offer);
  }

  /** Carries the step between two trees over to the checkout, and gives the conflicts. */
  List<String> intoCheckout(String from, String to) throws IOException {
    Path top = origin.folder();
    store.large().keep(paths(from, to)::contains);
    List<ObjectStore.Difference> conflicts =
        new Merge(store, from, to, top, run.updates()).applyFilesLeavingConflicts();
    Relocation relocation = new Relocation(project, top);
    for (ObjectStore.Difference difference : store.differences(from, to)) {
      Path entry = Names.resolve(top, difference.shown());
      if (Swap.obstacle(top, difference.path()).isPresent()) {
        continue;
      }
      relocation.mendLink(entry);
      if (difference.isSubmodule()) {
        Disk.delete(entry.resolve(".git"));
        Optional<Repository> nested = Repository.at(Names.resolve(project, difference.shown()));
        if (nested.isPresent()) {
          try (Copier copier = new Copier()) {
            GitCopy.make(nested.get(), nested.get().settings(), entry, copier);
          }
        }
      }
    }
    return conflicts.stream().map(ObjectStore.Difference::path).toList();
  }

  Offer done(CheckoutNote note, Offer offer) throws IOException {
    note.pending = Optional.empty();
    note.answer = Optional.of(offer);
    note.save(run);
    return offer;
  }

  /** Copies the uncommitted files that the change touches, and finds the lines that they lose. */
  private Map<String, List<String>> removals(String shared, String own) throws IOException {
    Optional<Repository> repository = Repository.at(project);
    Map<String, Path> copies =
        new LaterCopies(origin, run).keep(project, repository, paths(shared, own));
    if (repository.isEmpty() || copies.isEmpty()) {
      return Map.of();
    }
    Set<String> moved = Lines.ofAdded(origin.folder(), store.differences(shared, own));
    Map<String, List<String>> removals = new TreeMap<>();
    for (Map.Entry<String, Path> copy : copies.entrySet()) {
      Set<String> lines = Lines.uncommitted(copy.getValue(), project, copy.getKey());
      lines.removeAll(Lines.of(Names.resolve(origin.folder(), copy.getKey())));
      lines.removeAll(moved);
      lines.removeAll(deliveredLines(copy.getKey()));
      if (!lines.isEmpty()) {
        removals.put(origin.shown(copy.getKey()), List.copyOf(lines));
      }
    }
    return removals;
  }

  /** What the run itself has put into a file is uncommitted too, but is not the user's work. */
  private Set<String> deliveredLines(String path) throws IOException {
    Set<String> lines = new HashSet<>();
    for (CheckoutNote.Update delivery : CheckoutNote.read(run).deliveries) {
      for (ObjectStore.Difference difference : store.differences(delivery.from(), delivery.to())) {
        if (difference.shown().equals(path) && difference.kind() != FileChange.Kind.DELETED) {
          lines.addAll(
              Sets.difference(
                  linesIn(delivery.to(), difference.path()),
                  difference.kind() == FileChange.Kind.ADDED
                      ? Set.of()
                      : linesIn(delivery.from(), difference.path())));
        }
      }
    }
    return lines;
  }

  private Set<String> linesIn(String tree, String path) throws IOException {
    Path folder = Files.createTempDirectory(run.path(), "lines");
    try {
      store.extract(tree, List.of(path), folder);
      return Lines.of(Names.resolve(folder, path));
    } finally {
      Disk.delete(folder);
    }
  }

  private Set<String> paths(String from, String to) throws IOException {
    return store.differences(from, to).stream()
        .map(ObjectStore.Difference::shown)
        .collect(Collectors.toSet());
  }

  private List<String> shown(Collection<String> paths) {
    return paths.stream().map(origin::shown).sorted().toList();
  }
}
