package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import java.util.Comparator;
import java.util.List;

/** Unwinds a strand that cannot give a value. It is control flow, so it has no stack trace. */
public final class Stop extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why. When branches stop for different reasons, the later one in this list prevails. */
  enum Kind {
    FAILED,
    BLOCKED,
    PARKED,
    HALTED,
    CANCELLED
  }

  final Kind kind;
  final transient List<Failure> failures;

  /** The calls whose replies, signals or times it waits for. */
  final transient List<String> waits;

  Stop(Kind kind, List<Failure> failures, List<String> waits) {
    super(kind + (failures.isEmpty() ? "" : " " + failures.getFirst()), null, false, false);
    this.kind = kind;
    this.failures = failures;
    this.waits = waits;
  }

  public static Stop cancelled() {
    return new Stop(Kind.CANCELLED, List.of(), List.of());
  }

  public static boolean isCancellation(RuntimeException thrown) {
    return thrown instanceof Stop stop && stop.kind == Kind.CANCELLED;
  }

  static Stop parked(List<String> waits) {
    return new Stop(Kind.PARKED, List.of(), waits);
  }

  /** The stop that a failure of this kind leads to. */
  static Stop of(Failure failure) {
    return new Stop(gravest(List.of(failure)), List.of(failure), List.of());
  }

  private static Kind gravest(List<Failure> failures) {
    return failures.stream()
        .map(
            failure ->
                switch (failure.kind()) {
                  case GATE, OUT_OF_ROUNDS, BLOCKED, NOT_APPROVED, FAMILY -> Kind.BLOCKED;
                  case BREACH, FATAL, LIMIT, OUTAGE -> Kind.HALTED;
                  default -> Kind.FAILED;
                })
        .max(Comparator.naturalOrder())
        .orElse(Kind.FAILED);
  }

  /**
   * What is left of a branch that nobody waits for any more. A closed gate or a breach inside it
   * still counts.
   */
  Stop abandoned() {
    return kind == Kind.CANCELLED || kind == Kind.PARKED
        ? new Stop(gravest(failures), failures, List.of())
        : this;
  }

  /** For a branch that its own step has cancelled, and may take up again. */
  Stop uncancelled() {
    return kind == Kind.CANCELLED ? new Stop(Kind.PARKED, failures, List.of()) : this;
  }

  /** One stop for several, losing none of their failures or questions. */
  static Stop merge(List<Stop> stops) {
    return new Stop(
        stops.stream().map(stop -> stop.kind).max(Comparator.naturalOrder()).orElseThrow(),
        stops.stream().flatMap(stop -> stop.failures.stream()).toList(),
        stops.stream().flatMap(stop -> stop.waits.stream()).toList());
  }

  RunStatus status() {
    return switch (kind) {
      case FAILED -> RunStatus.FAILED;
      case BLOCKED -> RunStatus.BLOCKED;
      case PARKED -> RunStatus.WAITING;
      case CANCELLED -> RunStatus.CANCELLED;
      // A halt that no failure caused is a pause, after which the other items still get their turn.
      case HALTED ->
          failures.stream().anyMatch(failure -> failure.kind() == Failure.Kind.BREACH)
              ? RunStatus.BLOCKED
              : gravest(failures) == Kind.HALTED ? RunStatus.FAILED : RunStatus.SUSPENDED;
    };
  }

  static List<Failure> marked(List<Failure> failures, boolean tolerated) {
    return failures.stream()
        .map(
            failure ->
                new Failure(
                    failure.step(), failure.kind(), failure.message(), failure.detail(), tolerated))
        .toList();
  }
}
