package io.agentworkbench.engine.internal.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.agentworkbench.StepKind;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who changed the workspace and who looked at it. It relies on each snapshot and the event that
 * carries it being one atomic act, so that the journal's order is the order of the trees.
 */
public final class TreeBook {
  private record Peer(String step, boolean agent, Event.Watch watch) {}

  private record Visit(Peer self, StepKind kind, long sequence, Set<Peer> overlapping) {}

  private record Mark(String step, StepKind kind, long sequence, String tree) {}

  private final Map<String, Visit> open = new ConcurrentHashMap<>();
  private final Map<String, Mark> examinations = new LinkedHashMap<>();
  private final List<Mark> writes = new ArrayList<>();
  private final Map<String, Failure> breaches = new LinkedHashMap<>();
  private @Nullable String known;
  private long lastOutsideEdit;

  TreeBook() {}

  /** Whether an open call, or one that overlapped it, is no agent's. */
  public boolean besideCommand(String call) {
    return requireNonNull(open.get(call)).overlapping.stream().anyMatch(peer -> !peer.agent);
  }

  /**
   * Judges what happened while a call was open, by the grants of all calls that overlapped it.
   *
   * @param gone the user's work that is no longer there
   * @param overwritten the user's untracked and ignored files that now hold something else
   */
  public Optional<Event.Breach> breach(
      String call, List<String> written, List<String> gone, List<String> overwritten) {
    if (written.isEmpty() && gone.isEmpty() && overwritten.isEmpty()) {
      return Optional.empty();
    }
    Visit visit = requireNonNull(open.get(call));
    List<String> outside =
        visit.self.watch.enforced() ? ungranted(written, visit.overlapping.stream()) : List.of();
    // A step that says which files it changes may remove them, and a program may rewrite its
    // output.
    // Whatever an agent may write, it is not to lose the user's work, except a file named for it.
    List<String> lost =
        Stream.concat(
                ungranted(
                    gone,
                    visit.overlapping.stream()
                        .filter(peer -> !peer.agent && !peer.watch.grant().contains("**")))
                    .stream(),
                overwritten.stream()
                    .filter(
                        path ->
                            visit.overlapping.stream()
                                .allMatch(
                                    peer ->
                                        peer.agent
                                            && !peer.watch
                                                .grant()
                                                .contains(PathPatterns.literal(path)))))
            .sorted()
            .toList();
    return outside.isEmpty() && lost.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Event.Breach(
                visit.overlapping.stream().map(Peer::step).distinct().toList(), outside, lost));
  }

  private static List<String> ungranted(List<String> paths, Stream<Peer> peers) {
    List<PathPatterns> grants =
        peers.map(peer -> peer.watch.grant()).distinct().map(PathPatterns::of).toList();
    return paths.stream()
        .filter(path -> grants.stream().noneMatch(grant -> grant.contains(path)))
        .toList();
  }

  /** The breaches that the user has not accepted. */
  public List<Failure> breaches() {
    return List.copyOf(breaches.values());
  }

  public static Failure failure(String step, Event.Breach breach) {
    String steps = String.join(" and ", breach.steps());
    String outside =
        "the workspace changed outside what %s may write: %s. "
            .formatted(steps, Texts.list(breach.paths()));
    String lost =
        "work that only your tree had was lost during %s: %s. Restoring the run's copies brings it back. "
            .formatted(steps, Texts.list(breach.lost()));
    return new Failure(
        step,
        Failure.Kind.BREACH,
        (breach.lost().isEmpty()
                ? outside
                : breach.paths().isEmpty() ? lost : lost + "Also, " + outside)
            + "Nothing was undone. If the change is yours or you agree with it, resume and accept the changes; otherwise undo it and resume from this step.",
        Stream.concat(breach.lost().stream(), breach.paths().stream())
            .distinct()
            .collect(joining("\n")),
        false);
  }

  public boolean hasExaminations() {
    return !examinations.isEmpty();
  }

  /**
   * The checks, reviews and approvals that an edit from outside the run has made void. One that the
   * run itself went on to outdate, as a fix outdates the red test before it, stays as history.
   */
  public List<String> stale(String current) {
    long edit = current.equals(known) ? lastOutsideEdit : Long.MAX_VALUE;
    return examinations.entrySet().stream()
        .filter(
            seen ->
                seen.getValue().sequence < edit
                    && !seen.getValue().tree.equals(current)
                    && !outdated(seen.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** An artifact mends nothing that a check has found, so the check still speaks for the tree. */
  private boolean outdated(Mark seen) {
    return writes.stream()
        .filter(write -> write.kind != StepKind.ARTIFACT || seen.kind != StepKind.COMMAND)
        .anyMatch(
            write ->
                write.sequence > seen.sequence && !StepPaths.concurrent(write.step, seen.step));
  }

  void started(Event.CallStarted call, long sequence) {
    if (call.watch().isEmpty()) {
      return;
    }
    Event.Watch watch = call.watch().get();
    Visit visit =
        new Visit(
            new Peer(call.step(), call.kind() == StepKind.AGENT, watch),
            call.kind(),
            sequence,
            new LinkedHashSet<>());
    visit.overlapping.add(visit.self);
    for (Visit other : open.values()) {
      if (other.self.watch.worktree().equals(watch.worktree())) {
        other.overlapping.add(visit.self);
        visit.overlapping.add(other.self);
      }
    }
    open.put(call.call(), visit);
    if (watch.worktree().isEmpty()) {
      saw(watch.tree(), visit.overlapping.size() == 1, sequence);
    }
  }

  void finished(Event.CallFinished call, long sequence) {
    Visit visit = open.remove(call.call());
    examinations.remove(call.call());
    call.breach().ifPresent(breach -> breaches.put(call.call(), failure(call.step(), breach)));
    if (call.tree().isEmpty() || (visit != null && !visit.self.watch.worktree().isEmpty())) {
      return;
    }
    String tree = call.tree().get();
    // A call with a tree and no visit is an approval that is bound to the workspace.
    if (call.ending() == Event.Ending.SETTLED && (visit == null || visit.self.watch.examines())) {
      examinations.put(
          call.call(),
          new Mark(call.step(), visit == null ? StepKind.APPROVAL : visit.kind, sequence, tree));
    }
    if (visit == null) {
      saw(tree, open.isEmpty(), sequence);
      return;
    }
    known = tree;
    if (!tree.equals(visit.self.watch.tree())) {
      boolean unexplained =
          call.ending() == Event.Ending.INTERRUPTED
              && visit.overlapping.stream().noneMatch(TreeBook::writes);
      if (call.breach().isPresent() || unexplained) {
        lastOutsideEdit = sequence;
      } else if (writes(visit.self)) {
        writes.add(new Mark(call.step(), visit.kind, visit.sequence, tree));
      }
    }
  }

  private void saw(String tree, boolean alone, long sequence) {
    if (alone && known != null && !known.equals(tree)) {
      lastOutsideEdit = sequence;
    }
    known = tree;
  }

  private static boolean writes(Peer peer) {
    return !peer.watch.examines() && !(peer.watch.enforced() && peer.watch.grant().isEmpty());
  }

  void retired(Event.Retired retired) {
    retired.calls().forEach(examinations::remove);
    if (retired.cause() == Event.Retired.Cause.FORCED) {
      retired.calls().forEach(breaches::remove);
    }
  }

  void acceptBreaches() {
    breaches.clear();
  }
}
