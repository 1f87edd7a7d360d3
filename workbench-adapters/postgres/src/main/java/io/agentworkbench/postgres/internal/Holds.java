package io.agentworkbench.postgres.internal;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.postgres.internal.Rows.Columns;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after the runs that this process holds. One thread writes for all of them, so the runs that
 * sync while a commit is under way share the next, and all need one connection.
 */
final class Holds {
  private static final Logger LOG = LoggerFactory.getLogger(Holds.class);
  private static final Duration TICK = Duration.ofMillis(50);
  private static final Duration LISTEN = Duration.ofMillis(200);
  private static final long CHARACTERS_A_WRITE = 4_000_000;
  private static final Columns HEARD = Columns.of("id text, revision bigint");

  private final Database database;
  private final Map<String, Hold> byRun = new ConcurrentHashMap<>();
  private final Queue<Hold> waiting = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Database.threads("workbench-postgres-holds", 3);
  private final Loop writer = new Loop(() -> !waiting.isEmpty(), this::writeWaiting);
  private final Loop clock = new Loop(() -> !byRun.isEmpty(), this::tick);
  private final Loop listener = new Loop(() -> !byRun.isEmpty(), this::listen);

  Holds(Database database) {
    this.database = database;
  }

  Optional<Hold> of(String runId) {
    return Optional.ofNullable(byRun.get(runId));
  }

  void add(Hold hold) {
    Hold earlier = byRun.put(hold.grant.runId(), hold);
    if (earlier != null) {
      earlier.lose();
    }
    clock.start();
    listener.start();
  }

  void remove(Hold hold) {
    byRun.remove(hold.grant.runId(), hold);
  }

  /** Has the hold's next draft written soon. */
  void write(Hold hold) {
    if (hold.queued.compareAndSet(false, true)) {
      waiting.add(hold);
      writer.start();
    }
  }

  private void writeWaiting() {
    Map<Hold, Draft> batch = new LinkedHashMap<>();
    long room = CHARACTERS_A_WRITE;
    for (int left = waiting.size(); left > 0 && room > 0; left--) {
      Hold hold = waiting.remove();
      hold.queued.set(false);
      Optional<Draft> draft = hold.draft(CHARACTERS_A_WRITE);
      if (draft.isPresent()) {
        batch.put(hold, draft.get());
        room -= draft.get().characters;
      }
    }
    send(batch);
  }

  private void send(Map<Hold, Draft> batch) {
    for (int failures = 0; !batch.isEmpty(); failures++) {
      try {
        attempt(batch);
        return;
      } catch (SQLException | RuntimeException e) {
        if (e instanceof SQLException sql && !Database.lasting(sql)) {
          Database.pause(failures);
          batch.keySet().removeIf(Hold::over);
        } else {
          refused(batch, e);
          return;
        }
      }
    }
  }

  private void attempt(Map<Hold, Draft> batch) throws SQLException {
    record Answer(long sent, Set<String> held) {}
    Answer answer =
        database.attempt(
            connection ->
                new Answer(
                    System.nanoTime(),
                    Draft.write(database, connection, new ArrayList<>(batch.values()))));
    batch.forEach(
        (hold, draft) ->
            hold.answered(draft, answer.held().contains(hold.grant.runId()), answer.sent()));
  }

  /** One run's record must not fail the others. */
  private void refused(Map<Hold, Draft> batch, Exception cause) {
    batch.forEach(
        (hold, draft) -> {
          if (batch.size() > 1) {
            send(new LinkedHashMap<>(Map.of(hold, draft)));
          } else {
            hold.fail(
                database.failure("write the journal of run '" + hold.grant.runId() + "'", cause));
          }
        });
  }

  /** On a thread of its own, which no connection can hold up. */
  private void tick() {
    Uninterruptibles.sleepUninterruptibly(TICK);
    byRun.values().forEach(Hold::tick);
  }

  /** Asks instead of using LISTEN, which needs a session and loses what it misses. */
  private void listen() {
    Uninterruptibles.sleepUninterruptibly(LISTEN);
    Rows heard = new Rows(HEARD);
    byRun.forEach((id, hold) -> heard.add(id, hold.heard.get()));
    if (heard.isEmpty()) {
      return;
    }
    String sql =
        "SELECT r.id, r.revision FROM $schema.runs r JOIN (%s) h ON r.id = h.id AND r.revision > h.revision"
            .formatted(HEARD.select());
    try {
      List<Map.Entry<String, Long>> posted =
          database.attempt(
              connection ->
                  database.rows(
                      connection,
                      sql,
                      row -> Map.entry(row.getString(1), row.getLong(2)),
                      heard.arrays().toArray()));
      posted.forEach(run -> of(run.getKey()).ifPresent(hold -> tell(hold, run.getValue())));
    } catch (SQLException e) {
      // The posts stay, and the next look finds them.
    }
  }

  private static void tell(Hold hold, long revision) {
    hold.heard.accumulateAndGet(revision, Math::max);
    if (!hold.over()) {
      Thread.startVirtualThread(hold::tellOfPosts);
    }
  }

  /** Repeats a step on one thread for as long as it is needed. */
  private final class Loop {
    private final BooleanSupplier needed;
    private final Runnable step;
    private final AtomicBoolean running = new AtomicBoolean();

    Loop(BooleanSupplier needed, Runnable step) {
      this.needed = needed;
      this.step = step;
    }

    void start() {
      if (running.compareAndSet(false, true)) {
        threads.execute(this::run);
      }
    }

    private void run() {
      do {
        try {
          step.run();
        } catch (RuntimeException | Error e) {
          LOG.error("The upkeep of held runs has failed, and goes on", e);
        }
        running.set(false);
      } while (needed.getAsBoolean() && running.compareAndSet(false, true));
    }
  }
}
