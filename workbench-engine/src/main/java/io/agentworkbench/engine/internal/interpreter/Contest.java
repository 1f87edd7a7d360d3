package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.agentworkbench.StepKind;
import io.agentworkbench.engine.internal.ledger.Arrival;
import io.agentworkbench.engine.internal.ledger.QuestionBook;
import io.agentworkbench.engine.internal.ledger.WaitBook;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs branches side by side until one of them has ended.
 *
 * <p>What several branches wait for may all be there when the run is taken up, and the threads must
 * not decide who wins then. So a parked branch is let go only after those whose reply, signal or
 * time came earlier, and they get the head start that they would have had.
 */
final class Contest {
  /** Lets a branch that has nothing more to do get to its end, however small its lead. */
  private static final Duration LEAST_START = Duration.ofSeconds(1);

  /** One branch. */
  static final class Entrant extends Forks.Fork {
    /** The path of its scope, or of the question that it stands for. */
    final String path;

    /** A reminder only runs alongside: it ends the contest only if it is blocked. */
    private final boolean competes;

    private boolean ranLive;

    /** What it was last let go for, and when. */
    private @Nullable Arrival cause;

    private Instant letGo = Instant.MIN;

    Entrant(
        String name, String path, boolean competes, Strand from, Function<Strand, Object> body) {
      super(name, from, body);
      this.path = path;
      this.competes = competes;
    }
  }

  private final Site site;
  private final Pass pass;
  private final List<Entrant> entrants;
  private final List<Entrant> idle = new ArrayList<>();
  private final List<Entrant> running = new ArrayList<>();

  Contest(Site site, List<Entrant> entrants) {
    this.site = site;
    this.pass = site.pass;
    this.entrants = entrants;
  }

  /** The branch that runs a scope of the step. */
  static Entrant entrant(Site site, String name, Scope body, Strand from, boolean competes) {
    String suffix = "[" + StepPaths.escape(name) + "]";
    return new Entrant(
        name,
        site.path + suffix,
        competes,
        from,
        strand -> site.run(body, suffix, Interpreter.NOTHING, strand, site.env));
  }

  /**
   * Gives the winner, once no other branch runs any more.
   *
   * @throws Stop if there is none yet
   */
  Entrant run() {
    // This finds a branch that ended just before a crash, and has each begin its first wait.
    entrants.forEach(entrant -> entrant.runOnRecords(site));
    List<Stop> stops = new ArrayList<>();
    if (!site.strand.recalling) {
      try {
        if (winner().isEmpty() && !halted()) {
          runLive();
        }
      } catch (Stop cancelled) {
        stops.add(cancelled);
      }
      Optional<Entrant> winner = winner();
      if (winner.isPresent() && stops.isEmpty() && !halted()) {
        return winner.get();
      }
    }
    stops.add(Stop.parked(List.of()));
    for (Entrant entrant : entrants) {
      site.strand.absorb(entrant.strand);
      if (entrant.stop != null && entrant.stopped(Stop.Kind.FAILED) && !decides(entrant)) {
        site.strand.tolerated.addAll(Stop.marked(entrant.stop.failures, true));
      } else if (entrant.stop != null) {
        stops.add(
            stops.getFirst().kind == Stop.Kind.CANCELLED
                ? entrant.stop
                : entrant.stop.uncancelled());
      }
    }
    throw Stop.merge(stops);
  }

  /** By the order of the journal, so that it is the same after a crash. */
  private Optional<Entrant> winner() {
    return entrants.stream()
        .filter(this::decides)
        .min(Comparator.comparingLong(entrant -> entrant.strand.after));
  }

  /** A question stays open if its reminder or its escalation fails. */
  private boolean decides(Entrant entrant) {
    return entrant.stopped(Stop.Kind.BLOCKED)
        || (entrant.competes && entrant.value != null)
        || (entrant.stopped(Stop.Kind.FAILED) && site.node.op() instanceof Op.Race);
  }

  private boolean halted() {
    return entrants.stream()
        .anyMatch(entrant -> !running.contains(entrant) && entrant.stopped(Stop.Kind.HALTED));
  }

  private void runLive() {
    entrants.stream().filter(entrant -> entrant.stopped(Stop.Kind.PARKED)).forEach(idle::add);
    try (Forks group = new Forks(site, Integer.MAX_VALUE, false)) {
      while (true) {
        Optional<Runnable> alarm =
            letGo(group).map(delay -> pass.scheduler.schedule(delay, group::wake));
        if (running.isEmpty()) {
          return;
        }
        Entrant ended;
        try {
          ended = (Entrant) group.next(null);
        } finally {
          alarm.ifPresent(Runnable::run);
        }
        if (ended == null) {
          continue;
        }
        running.remove(ended);
        if (decides(ended)) {
          return;
        } else if (ended.stopped(Stop.Kind.PARKED)) {
          idle.add(ended);
        }
      }
    } finally {
      running.clear();
    }
  }

  /** Starts the branches whose turn it is, and says how long the next must still wait. */
  private Optional<Duration> letGo(Forks group) {
    if (halted()) {
      return Optional.empty();
    }
    Instant now = pass.scheduler.now();
    Map<Entrant, Optional<Arrival>> arrivals = new LinkedHashMap<>();
    for (Entrant entrant : entrants) {
      Optional<Arrival> arrival = idle.contains(entrant) ? arrival(entrant, now) : Optional.empty();
      if (arrival.isPresent() || (idle.contains(entrant) && !entrant.ranLive && !settled(now))) {
        arrivals.put(entrant, arrival);
      }
    }
    List<Entrant> line = new ArrayList<>(arrivals.keySet());
    line.sort(
        Comparator.comparing(
            entrant ->
                requireNonNull(arrivals.get(entrant)).map(Arrival::time).orElse(Instant.MAX)));
    for (Entrant next : line) {
      Optional<Arrival> arrival = requireNonNull(arrivals.get(next));

      Instant turn = turn(arrival.map(Arrival::due));
      if (turn.isAfter(now)) {
        return Optional.of(Duration.between(now, turn).plusMillis(1));
      }
      next.cause = arrival.orElse(null);
      next.letGo = now;
      next.ranLive = true;
      idle.remove(next);
      running.add(next);
      group.add(next);
    }
    return Optional.empty();
  }

  /** When those that are under way have had their head start over a branch that was due then. */
  private Instant turn(Optional<Instant> due) {
    Instant turn = Instant.MIN;
    for (Entrant ahead : running) {
      if (ahead.cause != null && ahead.competes) {
        Duration lead = Duration.between(ahead.cause.due(), due.orElse(ahead.letGo));
        turn = Comparators.max(turn, ahead.letGo.plus(Comparators.max(lead, LEAST_START)));
      }
    }
    return turn;
  }

  /** Once the step's own question is settled, no reminder or escalation is to begin. */
  private boolean settled(Instant now) {
    return pass.ledger.arrival(List.of(site.path), now).isPresent();
  }

  private Optional<Arrival> arrival(Entrant entrant, Instant now) {
    boolean settled = settled(now);
    if (!entrant.ranLive) {
      return pass.ledger.arrivalWithin(
          entrant.path.equals(site.path)
              ? site.path::equals
              : call -> StepPaths.within(call, entrant.path),
          now,
          !settled);
    }
    List<String> waits = requireNonNull(entrant.stop).waits;
    return pass.ledger.arrival(
        settled
            ? waits.stream()
                .filter(call -> pass.ledger.steps().kind(call) != StepKind.SLEEP)
                .toList()
            : waits,
        now);
  }

  /**
   * Ends what the losers have left open. That can be done again, as a crash may require. Their
   * failures stay on the run's record.
   *
   * @return the losers, each retraced as far as it had got
   */
  List<Entrant> dismiss(Predicate<Entrant> lost) {
    List<Entrant> losers = entrants.stream().filter(lost).toList();
    if (!site.strand.recalling && site.earlierStatus != RunStatus.COMPLETED) {
      losers.forEach(this::withdraw);
    }
    for (Entrant loser : losers) {
      loser.retrace(site);
      pass.unjudged.dropWithin(loser.path + "/");
      site.strand.spend = site.strand.spend.plus(loser.strand.spend);
      site.strand.tolerated.addAll(loser.strand.tolerated);
      if (loser.stop != null) {
        site.strand.tolerated.addAll(Stop.marked(loser.stop.failures, true));
      }
    }
    return losers;
  }

  private void withdraw(Entrant loser) {
    List<String> unfinished = pass.ledger.steps().unfinishedWithin(loser.path);
    List<QuestionBook.Entry> questions =
        pass.ledger
            .questions()
            .all()
            .filter(entry -> StepPaths.within(entry.call(), loser.path))
            .sorted(Comparator.comparingLong(QuestionBook.Entry::sequence))
            .toList();
    questions.forEach(
        entry ->
            pass.effects.record(
                new Event.QuestionClosed(
                    entry.question().id(), Event.QuestionClosed.Cause.WITHDRAWN)));
    boolean news = returnSignal(loser) || !questions.isEmpty();
    for (String step : unfinished) {
      WaitBook.Entry wait = pass.ledger.waits().of(step);
      if (wait != null) {
        news |= wait.signal() != null;
        WaitSteps.withdraw(pass, step);
      }
      pass.effects.record(new Event.StepFinished(step, RunStatus.CANCELLED));
    }
    if (news) {
      pass.effects.wake();
    }
  }

  /** A signal that a loser has taken and not acted on is kept for the next step that wants one. */
  private boolean returnSignal(Entrant loser) {
    if (pass.ledger.waits().signalCount() == 0) {
      return false;
    }
    List<String> unused =
        pass.ledger.calls().latestFirst(loser.path).stream()
            .takeWhile(
                call ->
                    pass.ledger.steps().kind(call) == StepKind.SIGNAL
                        || pass.ledger.steps().kind(call) == StepKind.SLEEP)
            .filter(call -> pass.ledger.steps().kind(call) == StepKind.SIGNAL)
            .toList();
    pass.effects.record(new Event.Retired(unused, Event.Retired.Cause.PASSED_OVER));
    return !unused.isEmpty();
  }
}
