package io.agentworkbench.cli.internal.serve;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.NextTry;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.RunStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * Finds the runs that nobody drives and that can go on: after a reply or a signal from any process,
 * at the end of a sleep or a provider's limit, and after a crash or a shutdown.
 */
final class Keeper {
  /** A run that was cut short longer ago has been given up, and must not spend unasked. */
  private static final Duration GIVEN_UP = Duration.ofDays(7);

  private static final Duration RETRY = Duration.ofSeconds(30);

  /** For a run that did not act on its posts: they may be old ones, or another run had its tree. */
  private static final Duration RECHECK = Duration.ofMinutes(5);

  private static final RunQuery RESTING =
      RunQuery.all()
          .withStatus(RunStatus.WAITING, RunStatus.SUSPENDED, RunStatus.FAILED)
          .withLimit(RunQuery.MAX_LIMIT);

  /** A run's journal is read again only when it or its posts have changed, or at {@code again}. */
  private record Seen(long sequence, Set<String> posts, Instant again) {}

  private final WorkbenchClient runs;
  private final RunStore store;
  private final StoreHost host;
  private final Consumer<String> log;
  private final Map<String, Seen> seen = new ConcurrentHashMap<>();
  private final Map<String, String> obstacles = new ConcurrentHashMap<>();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("workbench-keeper").factory());
  private String lastTrouble = "";
  private volatile boolean closed;

  Keeper(WorkbenchClient runs, RunStore store, StoreHost host, Consumer<String> log) {
    this.runs = runs;
    this.store = store;
    this.host = host;
    this.log = log;
  }

  void start() {
    var unused = thread.scheduleWithFixedDelay(this::round, 0, 1, SECONDS);
  }

  private void round() {
    try {
      Set<String> resting = new HashSet<>();
      for (Optional<RunQuery> query = Optional.of(RESTING); query.isPresent() && !closed; ) {
        Page<RunSummary> page = runs.findRuns(query.get());
        page.items().forEach(run -> resting.add(run.runId()));
        page.items().forEach(this::consider);
        query = page.next().map(RESTING::after);
      }
      seen.keySet().retainAll(resting);
      obstacles.keySet().retainAll(resting);
      lastTrouble = "";
    } catch (RuntimeException e) {
      if (!e.toString().equals(lastTrouble)) {
        lastTrouble = e.toString();
        log.accept("The runs cannot be listed just now. " + e.getMessage());
      }
    }
  }

  private void consider(RunSummary run) {
    String id = run.runId();
    try {
      boolean waits = run.status() == RunStatus.WAITING;
      Set<String> posts = waits ? Set.copyOf(store.posts(id).keySet()) : Set.of();
      Seen last = seen.get(id);
      if (last == null
          || last.sequence != run.sequence()
          || !last.posts.equals(posts)
          || !last.again.isAfter(Instant.now())) {
        seen.put(id, new Seen(run.sequence(), posts, look(id)));
      }
    } catch (WorkbenchException deletedOrDamaged) {
      // One run must not keep the others asleep.
    }
  }

  /** Takes the run up if it is due, and gives the time to look again if nothing changes. */
  synchronized Instant look(String id) {
    Instant now = Instant.now();
    try {
      if (closed || runs.isDriven(id)) {
        return now;
      }
      Instant again = takeUp(runs.result(id), now);
      obstacles.remove(id);
      return again;
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      // A user's workflow is loaded here, and an error that got out would end all later rounds.
      if (e instanceof ConflictException && runs.isDriven(id)) {
        return now;
      }
      String why = e instanceof WorkbenchException ? String.valueOf(e.getMessage()) : e.toString();
      if (!why.equals(obstacles.put(id, why))) {
        log.accept("Run " + id + " cannot go on. " + why);
      }
      return now.plus(RETRY);
    }
  }

  private Instant takeUp(RunResult<?> run, Instant now) {
    // A Java host's run has settings and tools that only its host knows.
    if (!host.startedByCommand(run)) {
      return Instant.MAX;
    }
    if (run.status() == RunStatus.WAITING) {
      Instant next =
          Streams.concat(
                  run.waits().stream().flatMap(wait -> wait.until().stream()),
                  run.questions().stream().flatMap(question -> question.deadline().stream()))
              .min(Comparator.naturalOrder())
              .orElse(Instant.MAX);
      boolean idle = run.questions().isEmpty() && run.waits().isEmpty();
      if (next.isAfter(now) && !idle && store.posts(run.runId()).isEmpty()) {
        return next;
      }
      host.recover(run);
      // It may have been refused, as when another run has its tree.
      return next.isAfter(now) && !idle
          ? Comparators.min(next, now.plus(RECHECK))
          : now.plus(RETRY);
    }
    if (run.status() == RunStatus.SUSPENDED && !run.updated().plus(GIVEN_UP).isBefore(now)) {
      host.recover(run);
      return now.plus(RETRY);
    }
    Instant due = nextTry(run).orElse(Instant.MAX);
    if (due.isAfter(now)) {
      return due;
    }
    host.resume(run.runId(), ResumeOptions.defaults());
    return now.plus(RETRY);
  }

  /** When a run that a provider's limit has stopped is to be resumed. */
  Optional<Instant> nextTry(RunResult<?> run) {
    return NextTry.of(run, store)
        .filter(due -> !due.plus(GIVEN_UP).isBefore(Instant.now()) && host.startedByCommand(run));
  }

  synchronized void callOff(String id) {
    NextTry.callOff(runs.result(id), store);
  }

  Optional<String> obstacle(String id) {
    return Optional.ofNullable(obstacles.get(id));
  }

  /** A person has dealt with the run. */
  void forget(String id) {
    obstacles.remove(id);
  }

  void close() {
    closed = true;
    thread.close();
  }
}
