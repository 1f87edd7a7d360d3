package io.agentworkbench.engine.internal.branches;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.agentworkbench.engine.internal.workspace.Git;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which local branch sits on which, as their commits and reflogs tell. */
final class Lineage {
  /**
   * Where a branch sits.
   *
   * @param parent empty for the base
   * @param fork the last commit that is not its own; empty where git can tell that itself
   */
  record Seat(Optional<String> parent, Optional<String> fork) {}

  private final Map<String, Reflog> branches;
  private final Map<String, Seat> seats = new TreeMap<>();

  /** Leaves out the branches that the base holds whole. */
  Lineage(Git git, Map<String, Reflog> branches, List<Reflog> base) throws IOException {
    this.branches = branches;
    Map<String, List<String>> commits = new TreeMap<>();
    SetMultimap<String, String> visitors = LinkedHashMultimap.create();
    for (Reflog branch : branches.values()) {
      List<String> command =
          new ArrayList<>(List.of("rev-list", "--topo-order", branch.tip(), "--not"));
      base.forEach(it -> command.add(it.tip()));
      List<String> own = git.text(command.toArray(String[]::new)).lines().toList();
      if (!own.isEmpty()) {
        commits.put(branch.name(), own);
        visitors.put(branch.tip(), branch.name());
        branch.entries().forEach(entry -> visitors.put(entry.commit(), branch.name()));
      }
    }
    // Nor is a copy that was kept of a branch, before that was rewritten, part of its stack.
    List<String> copies =
        commits.keySet().stream().filter(name -> isOldCopy(branch(name), commits)).toList();
    commits.keySet().removeAll(copies);
    visitors.values().removeAll(copies);
    commits.forEach((name, own) -> seats.put(name, seat(branch(name), own, visitors, base)));
  }

  Reflog branch(String name) {
    return requireNonNull(branches.get(name));
  }

  Seat seat(String name) {
    return requireNonNull(seats.get(name));
  }

  /** Each branch on the base with all above it, every one after its parent. */
  List<List<String>> stacks() {
    return seats.keySet().stream()
        .filter(name -> seat(name).parent.isEmpty())
        .map(root -> upFrom(root).toList())
        .toList();
  }

  private Stream<String> upFrom(String name) {
    return Stream.concat(
        Stream.of(name),
        seats.keySet().stream()
            .filter(other -> seat(other).parent.equals(Optional.of(name)))
            .flatMap(this::upFrom));
  }

  /** The parent is the branch that has been at the latest of its commits. */
  private Seat seat(
      Reflog branch, List<String> own, SetMultimap<String, String> visitors, List<Reflog> base) {
    for (String commit : own) {
      Optional<Reflog> parent =
          visitors.get(commit).stream()
              .map(this::branch)
              .filter(
                  other -> !isAbove(other.name(), branch.name()) && carries(other, branch, commit))
              .min(Comparator.comparing(other -> other.claim(commit)));
      if (parent.isPresent()) {
        // A parent that was only set back has left its last commits to this branch.
        String fork = own.contains(parent.get().tip()) ? parent.get().tip() : commit;
        return new Seat(Optional.of(parent.get().name()), Optional.of(fork));
      }
      if (base.stream().anyMatch(it -> it.replaced(commit))) {
        return new Seat(Optional.empty(), Optional.of(commit));
      }
    }
    return new Seat(Optional.empty(), Optional.empty());
  }

  private boolean isOldCopy(Reflog branch, Map<String, List<String>> commits) {
    return branch.claim(branch.tip()) == Reflog.Claim.TIP
        && commits.entrySet().stream()
            .anyMatch(
                other ->
                    branch(other.getKey()).claim(branch.tip()).compareTo(Reflog.Claim.TIP) < 0
                        && !other.getValue().contains(branch.tip()));
  }

  private static boolean carries(Reflog lower, Reflog upper, String commit) {
    boolean better = lower.claim(commit).compareTo(upper.claim(commit)) < 0;
    boolean atTip = lower.tip().equals(commit);
    return upper.tip().equals(commit) ? better && atTip : better || atTip;
  }

  private boolean isAbove(String name, String other) {
    Seat seat = seats.get(name);
    return name.equals(other)
        || (seat != null && seat.parent.filter(parent -> isAbove(parent, other)).isPresent());
  }
}
