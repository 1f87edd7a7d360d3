package io.agentworkbench.engine.internal.ledger;

import io.agentworkbench.StepKind;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each step of a run stands. */
public final class StepBook {
  private static final class Entry {
    final long firstStart;
    StepKind kind;
    volatile RunStatus status = RunStatus.SUSPENDED;

    Entry(long firstStart, StepKind kind) {
      this.firstStart = firstStart;
      this.kind = kind;
    }
  }

  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final Map<String, Instant> postponed = new HashMap<>();
  private int running;

  StepBook() {}

  /** Null for a step that was never reached. */
  public @Nullable RunStatus status(String step) {
    Entry entry = entries.get(step);
    return entry == null ? null : entry.status;
  }

  /** Null for a step that was never reached. */
  public @Nullable StepKind kind(String step) {
    Entry entry = entries.get(step);
    return entry == null ? null : entry.kind;
  }

  /** The steps inside a step that have begun and not ended, innermost first. */
  public List<String> unfinishedWithin(String step) {
    return entries.entrySet().stream()
        .filter(
            entry ->
                switch (entry.getValue().status) {
                  case RUNNING, WAITING, SUSPENDED -> true;
                  default -> false;
                })
        .map(Map.Entry::getKey)
        .filter(path -> path.length() > step.length() && StepPaths.within(path, step))
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  /** The sequence number at which a step first began, if it has. */
  public OptionalLong firstStart(String step) {
    Entry entry = entries.get(step);
    return entry == null ? OptionalLong.empty() : OptionalLong.of(entry.firstStart);
  }

  /** The steps that a user's name means. */
  Set<String> matching(String name) {
    return entries.keySet().stream()
        .filter(step -> StepPaths.matches(step, name))
        .collect(Collectors.toCollection(HashSet::new));
  }

  List<String> names() {
    return entries.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> entry.getValue().firstStart))
        .map(entry -> StepPaths.display(StepPaths.plain(entry.getKey())))
        .distinct()
        .toList();
  }

  /** Whether it was a script that went on after this failure, and not an attempt. */
  boolean leftToScript(Failure failure) {
    if (!failure.tolerated() || failure.kind() == Failure.Kind.REPORTED) {
      return false;
    }
    for (Optional<String> step = Optional.of(failure.step());
        step.isPresent();
        step = StepPaths.parent(step.get())) {
      Entry entry = entries.get(step.get());
      // A script that failed has handed its calls' failures on.
      if (entry != null
          && entry.status != RunStatus.FAILED
          && (entry.kind == StepKind.SCRIPT || entry.kind == StepKind.ATTEMPT)) {
        return entry.kind == StepKind.SCRIPT;
      }
    }
    return false;
  }

  /** When all the outages among these failures should be over. */
  Optional<Instant> resumeAt(List<Failure> failures) {
    return failures.stream()
        .filter(failure -> failure.kind() == Failure.Kind.OUTAGE)
        .flatMap(failure -> Stream.ofNullable(postponed.get(failure.step())))
        .max(Comparator.naturalOrder());
  }

  void postponed(Event.CallPostponed call) {
    postponed.put(call.step(), call.until());
  }

  void started(Event.StepStarted step, long sequence) {
    Entry entry = entries.computeIfAbsent(step.step(), path -> new Entry(sequence, step.kind()));
    entry.kind = step.kind();
    set(entry, RunStatus.RUNNING);
  }

  void finished(String step, RunStatus status) {
    Entry entry = entries.get(step);
    if (entry != null) {
      set(entry, status);
    }
  }

  void suspendRunning() {
    if (running > 0) {
      entries.values().stream()
          .filter(entry -> entry.status == RunStatus.RUNNING)
          .forEach(entry -> set(entry, RunStatus.SUSPENDED));
    }
  }

  private void set(Entry entry, RunStatus status) {
    running += (status == RunStatus.RUNNING ? 1 : 0) - (entry.status == RunStatus.RUNNING ? 1 : 0);
    entry.status = status;
  }
}
