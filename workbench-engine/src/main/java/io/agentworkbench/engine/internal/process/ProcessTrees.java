package io.agentworkbench.engine.internal.process;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds and ends whole trees of processes. Nothing here reacts to an interrupt. */
final class ProcessTrees {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessTrees.class);
  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration PAUSE = Duration.ofMillis(5);

  private ProcessTrees() {}

  /**
   * Asks the roots, their sessions, the marked processes and all their descendants to stop, and
   * then kills them. The session finds a server that has overwritten its environment with its
   * title.
   *
   * @return those that could not be ended
   */
  static Set<ProcessHandle> end(List<ProcessHandle> roots, CallMarker marker) {
    Set<Long> leaders =
        roots.stream()
            // The id is given to another process only once the session is empty.
            .filter(root -> ProcessHandle.of(root.pid()).map(root::equals).orElse(true))
            .map(ProcessHandle::pid)
            .collect(Collectors.toSet());
    Set<ProcessHandle> left = find(roots, leaders, marker);
    if (left.isEmpty()) {
      return left;
    }
    left.forEach(ProcessHandle::destroy);
    awaitExit(left, System.nanoTime() + GRACE.toNanos());
    // A dying process may start another, so look again until nothing turns up.
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (left = find(left, leaders, marker); !left.isEmpty(); left = find(left, leaders, marker)) {
      left.forEach(ProcessHandle::destroyForcibly);
      if (System.nanoTime() - deadline > 0) {
        LOG.warn("These processes could not be ended: {}", left);
        break;
      }
      awaitExit(left, deadline);
    }
    return left;
  }

  /** Parents come before their children, so that a shell cannot go on to its next command. */
  private static Set<ProcessHandle> find(
      Collection<ProcessHandle> known, Set<Long> leaders, CallMarker marker) {
    ProcessTable table = ProcessTable.read();
    List<ProcessHandle> all = ProcessHandle.allProcesses().toList();
    Deque<ProcessHandle> pending = new ArrayDeque<>();
    known.stream().filter(table::running).forEach(pending::add);
    all.stream()
        .filter(
            process ->
                leaders.contains(table.leader(process)) || marker.marks(table.environment(process)))
        .forEach(pending::add);
    Set<ProcessHandle> found = new LinkedHashSet<>();
    if (pending.isEmpty()) {
      return found;
    }
    ListMultimap<Long, ProcessHandle> children = ArrayListMultimap.create();
    all.forEach(child -> child.parent().ifPresent(parent -> children.put(parent.pid(), child)));
    List<ProcessHandle> spared = selfAndAncestors();
    while (!pending.isEmpty()) {
      ProcessHandle process = pending.remove();
      if (!spared.contains(process) && table.running(process) && found.add(process)) {
        pending.addAll(children.get(process.pid()));
      }
    }
    return found;
  }

  static List<ProcessHandle> selfAndAncestors() {
    return Stream.iterate(
            Optional.of(ProcessHandle.current()),
            Optional::isPresent,
            process -> process.flatMap(ProcessHandle::parent))
        .map(Optional::orElseThrow)
        .toList();
  }

  private static void awaitExit(Set<ProcessHandle> processes, long deadline) {
    while (processes.stream().anyMatch(ProcessHandle::isAlive)
        && processes.stream().anyMatch(ProcessTable.read()::running)
        && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }
}
