package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which route one call tries next, and when. A route keeps its turn through a few short
 * pauses; after that the others have theirs, until the run may wait no longer.
 */
final class RouteRotation {
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);
  private static final int TURN = 4;

  /** When to resume after an outage that named no time. */
  private static final Duration LATER = Duration.ofMinutes(15);

  /** One route's standing with this call. */
  private static final class Line {
    final Route route;
    int faults;
    int faultsInTurn;
    boolean closed;

    /** Its last fault, if that may pass. */
    @Nullable Failure fault;

    Instant backoffEnds = Instant.MIN;

    /** The time that its service named. */
    @Nullable Instant asked;

    Line(Route route) {
      this.route = route;
    }

    Instant ready() {
      return asked != null && asked.isAfter(backoffEnds) ? asked : backoffEnds;
    }
  }

  private final Site site;
  private final String call;
  private final Limits limits;
  private final List<Line> lines = new ArrayList<>(1);
  private int current;
  private Duration paused = Duration.ZERO;
  private @Nullable Instant troubleBegan;

  RouteRotation(Site site, String call, List<Route> routes) {
    this.site = site;
    this.call = call;
    limits = site.pass.limits;
    routes.forEach(route -> lines.add(new Line(route)));
  }

  /** How often a call is repeated before something else is tried. */
  static int repeatsInARow(Limits limits) {
    return limits.transientRetries() == Integer.MAX_VALUE ? TURN : limits.transientRetries();
  }

  /**
   * Waits until a route may be tried, and gives it.
   *
   * @return null if waiting would mend none of them
   * @throws Stop if it would, but not within the time that the run may wait
   */
  @Nullable Route next() {
    Line line = troubleBegan == null ? firstOpen() : choose();
    if (line == null) {
      if (lines.stream().anyMatch(any -> any.fault != null)) {
        throw outage();
      }
      return null;
    }
    if (lines.indexOf(line) != current) {
      line.faultsInTurn = 0;
    }
    current = lines.indexOf(line);
    if (line.fault != null) {
      await(line, line.fault);
    }
    return line.route;
  }

  /** Whether the service of the present route has asked any call of the run to wait, as of now. */
  boolean heldBack() {
    Line line = lines.get(current);
    Outages.Hold hold = site.pass.outages.hold(line.route);
    if (hold == null || !hold.until().isAfter(now())) {
      return false;
    }
    troubled(line, hold.fault());
    line.asked = hold.until();
    return true;
  }

  /** Takes in how the call on the present route ended. */
  void ended(Event.CallFinished ended) {
    Line line = lines.get(current);
    Failure fault = ended.ending() == Event.Ending.FAULTED ? ended.failure().orElseThrow() : null;
    if (fault == null || ended.agent().orElseThrow().usage().outputTokens().orElse(0) > 0) {
      site.pass.outages.progressed(line.route, site.pass.scheduler);
    }
    Optional<Duration> asked = fault == null ? Optional.empty() : Performed.retryAfter(ended);
    if (fault == null || (fault.kind() == Failure.Kind.FATAL && asked.isEmpty())) {
      line.closed = true;
      line.fault = null;
      return;
    }
    troubled(line, fault);
    line.backoffEnds = now().plus(backoff(line.faults));
    line.faults++;
    line.faultsInTurn++;
    line.asked = asked.map(now()::plus).orElse(null);
    if (line.asked != null) {
      site.pass.outages.hold(line.route, new Outages.Hold(line.asked, fault));
    }
    line.closed = line.faults > limits.transientRetries() && !waitsForLimit(line);
  }

  private @Nullable Line firstOpen() {
    for (Line line : lines) {
      if (!line.closed) {
        return line;
      }
    }
    return null;
  }

  private void troubled(Line line, Failure fault) {
    line.fault = fault;
    site.pass.outages.watch(line.route);
    if (troubleBegan == null) {
      troubleBegan = now();
    }
  }

  private @Nullable Line choose() {
    Line present = lines.get(current);
    if (usable(present)
        && present.faultsInTurn <= repeatsInARow(limits)
        && !present.ready().isAfter(now().plus(LONGEST_BACKOFF))) {
      return present;
    }
    // Of those that are ready, the first after the present one; failing that, the first to be
    // ready.
    Instant now = now();
    return IntStream.rangeClosed(current + 1, current + lines.size())
        .mapToObj(i -> lines.get(i % lines.size()))
        .filter(this::usable)
        .min(Comparator.comparing(line -> Comparators.max(line.ready(), now)))
        .orElse(null);
  }

  private boolean usable(Line line) {
    if (line.closed) {
      return false;
    }
    if (line.fault == null || waitsForLimit(line)) {
      return true;
    }
    Duration left = timeLeft();
    return left.isPositive()
        && (line.asked == null || Duration.between(now(), line.asked).compareTo(left) <= 0);
  }

  /** A time that is named again and again, and is ever about to come, is no limit's reset. */
  private boolean waitsForLimit(Line line) {
    return limits.waitForLimits() && line.asked != null && line.asked.isAfter(line.backoffEnds);
  }

  /**
   * An outage lasts from the last sign that a route works, so a call that stood long in the queue
   * for a slot is not given up for that. Its own pauses always count, so that it ends in any case.
   */
  private Duration timeLeft() {
    Instant since = requireNonNull(troubleBegan);
    for (Line line : lines) {
      since = Comparators.max(since, site.pass.outages.lastProgress(line.route));
    }
    return limits.maxWait().minus(Comparators.max(paused, Duration.between(since, now())));
  }

  private void await(Line line, Failure fault) {
    if (!line.ready().isAfter(now())) {
      return;
    }
    boolean free = waitsForLimit(line);
    Duration wait = Duration.between(now(), line.ready());
    if (line.ready().equals(line.asked)) {
      // Calls that were told the same time must not all come back at once.
      wait = wait.plus(backoff(0));
    } else {
      wait = Comparators.min(wait, timeLeft());
    }
    site.pass.effects.record(
        new Event.CallPostponed(call, site.path, now().plus(wait), fault.message(), true));
    site.pass.pause(wait);
    if (free) {
      troubleBegan = now();
    } else {
      paused = paused.plus(wait);
    }
  }

  private Duration backoff(int faults) {
    return new Backoff(Duration.ofSeconds(1), LONGEST_BACKOFF)
        .after(faults, site.pass.ledger.runId(), call);
  }

  private Stop outage() {
    Instant now = now();
    Function<Line, Instant> over =
        line -> line.asked != null && line.asked.isAfter(now) ? line.asked : now.plus(LATER);
    Line first =
        lines.stream()
            .filter(line -> line.fault != null)
            .min(Comparator.comparing(over))
            .orElseThrow();
    Failure fault = requireNonNull(first.fault);
    Instant until = over.apply(first).truncatedTo(ChronoUnit.SECONDS);
    site.pass.effects.record(
        new Event.CallPostponed(call, site.path, until, fault.message(), false));
    return site.stop(
        Failure.Kind.OUTAGE,
        fault.message()
            + (over.apply(first).equals(first.asked)
                ? " The service names a time beyond what the run may wait."
                : " That lasted longer than the run may wait.")
            + " Resume it at "
            + until
            + " or later.",
        fault.detail());
  }

  private Instant now() {
    return site.pass.scheduler.now();
  }
}
