package io.agentworkbench.postgres.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.EventJson;
import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.Charge;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.Lease;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This process's hold on one run: its events on their way to the database, and its lease. */
final class Hold implements Journal, Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Hold.class);

  /**
   * What taking the hold has found.
   *
   * @param since when the request was sent, by {@link System#nanoTime}
   */
  record Grant(String runId, String token, String born, long revision, boolean tied, long since) {}

  private record Unwritten(RunEvent entry, String text, Optional<RunSummary> run) {}

  private record Home(String host, String reason) {}

  /** {@code seen} is the last revision whose posts had been read by then. */
  private record Wake(Optional<Instant> time, long seen) {}

  final Grant grant;
  final AtomicBoolean queued = new AtomicBoolean();
  final AtomicLong heard;
  final AtomicLong seen;

  private final Holds holds;
  private final Host host;
  private final long lease;
  private final List<RunEvent> history;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Queue<Unwritten> unwritten = new ArrayDeque<>();
  private Optional<RunSummary> latest;
  private Optional<RunSummary> drafted;
  private @Nullable Draft draft;
  private @Nullable Wake wake;
  private long appended;
  private long durable;
  private boolean closed;
  private boolean releasing;
  private volatile boolean over;
  private volatile long renewed;
  private volatile @Nullable Home home;
  private volatile @Nullable WorkbenchException failure;
  private volatile boolean lost;
  private volatile boolean patient = true;
  private volatile boolean hasFolder;
  private volatile Runnable onOverdue = () -> {};
  private volatile Runnable onLost = () -> {};

  Hold(Grant grant, List<RunEvent> history, Holds holds, Host host, long leaseNanos) {
    this.grant = grant;
    this.history = history;
    this.holds = holds;
    this.host = host;
    lease = leaseNanos;
    renewed = grant.since();
    heard = new AtomicLong(grant.revision());
    seen = new AtomicLong(grant.revision());
    appended = history.size();
    durable = appended;
    latest = RunSummary.of(history);
    drafted = latest;
  }

  @Override
  public List<RunEvent> history() {
    return history;
  }

  @Override
  public Optional<Lease> lease() {
    return Optional.of(this);
  }

  @Override
  public void append(RunEvent event) {
    String text = Stored.text(EventJson.stored(event));
    lock.lock();
    try {
      requireSound();
      if (closed) {
        throw StoreRules.closed(grant.runId());
      }
      StoreRules.requireNext(event, appended);
      latest = appended == 0 ? RunSummary.of(List.of(event)) : latest.map(run -> run.after(event));
      unwritten.add(new Unwritten(event, text, latest));
      appended++;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void sync() {
    lock.lock();
    try {
      long wanted = appended;
      await(() -> durable >= wanted && !overdue());
      requireSound();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void onPost(Runnable listener) {
    listeners.add(listener);
  }

  @Override
  public void close() {
    try {
      if (hasFolder && !over && !tied() && host.hasFiles(grant.runId(), grant.born())) {
        stayHere("its files");
      }
    } finally {
      release();
    }
    EnumSet<RunStatus> open = EnumSet.of(RunStatus.RUNNING, RunStatus.WAITING, RunStatus.SUSPENDED);
    if (hasFolder && !tied() && latest.filter(run -> !open.contains(run.status())).isPresent()) {
      hasFolder = false;
      host.removeIfEmpty(grant.runId(), grant.born());
    }
  }

  /** A write of its own, which need not tell a lost answer from a lost lease. */
  private void release() {
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      // An earlier failure has been thrown already, or has nothing to hold back.
      boolean owing = failure == null && durable < appended;
      await(() -> durable == appended);
      releasing = true;
      await(() -> false);
      if (owing && durable < appended) {
        requireSound();
      }
    } finally {
      lock.unlock();
      holds.remove(this);
    }
  }

  private void await(BooleanSupplier done) {
    while (!over && !done.getAsBoolean()) {
      holds.write(this);
      changed.awaitUninterruptibly();
    }
  }

  private void requireSound() {
    WorkbenchException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }

  @Override
  public void watch(Runnable overdue, Runnable lost) {
    onOverdue = overdue;
    onLost = lost;
    if (this.lost) {
      lost.run();
    }
  }

  @Override
  public boolean lost() {
    return lost;
  }

  @Override
  public void stayHere(String what) {
    if (!tied()) {
      folder();
      Home here = new Home(host.mark(), host.having(what));
      home = here;
      LOG.info("Run {} stays with {}. No other host takes it over.", grant.runId(), here.reason());
    }
  }

  @Override
  public void stopWaiting() {
    patient = false;
  }

  private boolean tied() {
    return grant.tied() || home != null;
  }

  Path folder() {
    hasFolder = true;
    return host.folder(grant.runId(), grant.born());
  }

  boolean over() {
    return over;
  }

  /** Well before the database's clock says so, which leaves time to stop the calls in flight. */
  private boolean overdue() {
    return System.nanoTime() - renewed > lease * 4 / 5;
  }

  /** False if it is too late, as the release is on its way. */
  boolean noteWake(Optional<Instant> time) {
    lock.lock();
    try {
      wake = releasing ? wake : new Wake(time, seen.get());
      return !releasing;
    } finally {
      lock.unlock();
    }
  }

  void tellOfPosts() {
    for (Runnable listener : listeners) {
      try {
        listener.run();
      } catch (RuntimeException e) {
        LOG.warn("A listener for posts failed", e);
      }
    }
  }

  /** Writes what nobody has synced, and looks after the lease. */
  void tick() {
    if (over) {
      return;
    }
    lock.lock();
    try {
      if (!unwritten.isEmpty() || System.nanoTime() - renewed > lease / 4) {
        holds.write(this);
      }
    } finally {
      lock.unlock();
    }
    if (overdue() && !patient) {
      lose();
    } else if (overdue() && !tied()) {
      // No other host can have taken one that is tied, so its calls may as well finish.
      onOverdue.run();
    }
  }

  /** What to write next; empty once the hold is over. */
  Optional<Draft> draft(long mostCharacters) {
    lock.lock();
    try {
      if (draft == null) {
        draft = nextDraft(mostCharacters);
      }
      return over ? Optional.empty() : Optional.of(draft);
    } finally {
      lock.unlock();
    }
  }

  private Draft nextDraft(long mostCharacters) {
    String id = grant.runId();
    Draft next = new Draft();
    next.last = durable;
    while (!unwritten.isEmpty() && next.characters < mostCharacters) {
      Unwritten event = unwritten.remove();
      next.last = event.entry().sequence();
      next.characters += event.text().length();
      next.events.add(id, next.last, event.text());
      if (event.run().isPresent()) {
        RunSummary run = event.run().get();
        if (!run.labels().equals(drafted.map(RunSummary::labels).orElse(Map.of()))) {
          Index.digests(run.labels()).forEach(label -> next.labels.add(id, label, run.position()));
        }
        Charge.of(run, event.entry()).ifPresent(charge -> Index.addTo(next.charges, charge));
      }
      drafted = event.run();
    }
    next.releases = releasing;
    Optional<Home> tie = Optional.ofNullable(home);
    Optional<Wake> rest = Optional.ofNullable(wake).filter(note -> releasing);
    next.head.add(
        id,
        grant.token(),
        durable + 1,
        next.last,
        tie.map(Home::host).orElse(null),
        tie.map(Home::reason).orElse(null),
        releasing,
        rest.flatMap(Wake::time).map(Instant::toEpochMilli).orElse(null),
        rest.map(Wake::seen).orElse(null),
        drafted.map(RunSummary::position).orElse(null),
        drafted.map(RunSummary::status).orElse(null),
        drafted.map(run -> Stored.text(run.workflow())).orElse(null),
        drafted.map(run -> Stored.text(run.version())).orElse(null),
        drafted.map(run -> !run.questions().isEmpty()).orElse(null),
        drafted.map(run -> run.messages() > 0).orElse(null),
        drafted.map(run -> "{" + String.join(",", Index.digests(run.labels())) + "}").orElse(null),
        drafted.map(Stored::text).orElse(null));
    return next;
  }

  /** The database has answered the write that was sent at {@code sent}. */
  void answered(Draft written, boolean held, long sent) {
    if (!held && !written.releases) {
      lose();
      return;
    }
    lock.lock();
    try {
      draft = null;
      durable = written.last;
      renewed = sent;
      over = over || written.releases;
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  void lose() {
    WorkbenchException cause =
        new WorkbenchException(
            "This process has lost its lease on run '%s', which another instance may have taken over."
                .formatted(grant.runId()));
    if (end(cause, true)) {
      onLost.run();
    }
  }

  /** The database refuses the write for good. The lease is left to run out. */
  void fail(WorkbenchException cause) {
    end(cause, false);
  }

  private boolean end(WorkbenchException cause, boolean byLoss) {
    lock.lock();
    try {
      if (over) {
        return false;
      }
      lost = byLoss;
      failure = cause;
      over = true;
      changed.signalAll();
      return true;
    } finally {
      lock.unlock();
    }
  }
}
