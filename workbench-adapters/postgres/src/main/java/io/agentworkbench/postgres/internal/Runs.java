package io.agentworkbench.postgres.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.postgres.internal.Rows.Columns;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.SharedRunStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of runs: who holds each, who may take it, and its events. */
public final class Runs {
  private static final Columns VERSIONS = Columns.of("workflow text, version text");

  private final Database database;
  private final Host host;
  private final Holds holds;

  private record State(
      String born, boolean held, String holder, Optional<String> home, String reason) {}

  public Runs(Database database, Host host) {
    this.database = database;
    this.host = host;
    holds = new Holds(database);
  }

  Database database() {
    return database;
  }

  Optional<Hold> hold(String runId) {
    return holds.of(runId);
  }

  Optional<String> token(String runId) {
    return hold(runId).map(hold -> hold.grant.token());
  }

  void lose(String runId) {
    hold(runId).ifPresent(Hold::lose);
  }

  /**
   * The SQL for whether a run is held. Nobody could renew a lease while the server was down, so
   * afterwards everybody gets the time to.
   */
  private String heldSql() {
    return database.wary()
        ? "(hold IS NOT NULL)"
        : "(hold IS NOT NULL AND (lease_until > clock_timestamp() OR pg_postmaster_start_time() + interval '%s milliseconds' > clock_timestamp()))"
            .formatted(database.lease().toMillis());
  }

  public Journal create(String runId) {
    return take(
            runId,
            "create",
            true,
            token ->
                connection ->
                    database.rows(
                        connection,
                        """
                        INSERT INTO $schema.runs AS r (id, born, hold, holder, lease_until)
                        VALUES (?, ?, ?, ?, clock_timestamp() + ? * interval '1 millisecond')
                        ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until
                        WHERE r.hold = excluded.hold
                        RETURNING born, revision, false
                        """,
                        grant(runId, token),
                        runId,
                        token,
                        token,
                        host.process(),
                        database.lease().toMillis()))
        .orElseThrow(() -> StoreRules.taken(runId));
  }

  /** A run that is taken over stays due, in case its new holder cannot drive it after all. */
  public Journal open(String runId) {
    return take(
            runId,
            "open",
            false,
            token ->
                connection ->
                    database.rows(
                        connection,
                        """
                        UPDATE $schema.runs SET hold = ?, holder = ?, revision = revision + 1,
                          lease_until = clock_timestamp() + ? * interval '1 millisecond',
                          wake_at = CASE WHEN hold IS NULL THEN wake_at ELSE 0 END
                        WHERE id = ? AND (hold = ? OR NOT %s) AND (home IS NULL OR home = ?)
                        RETURNING born, revision, home IS NOT NULL
                        """
                            .formatted(heldSql()),
                        grant(runId, token),
                        token,
                        host.process(),
                        database.lease().toMillis(),
                        runId,
                        token,
                        host.id()))
        .orElseThrow(() -> refusal(runId, state(runId).orElseThrow(() -> unknown(runId))));
  }

  private static Database.Reader<Hold.Grant> grant(String runId, String token) {
    long sent = System.nanoTime();
    return row ->
        new Hold.Grant(runId, token, row.getString(1), row.getLong(2), row.getBoolean(3), sent);
  }

  private Optional<Hold> take(
      String runId,
      String verb,
      boolean fresh,
      Function<String, Database.Work<List<Hold.Grant>>> request) {
    List<Hold.Grant> granted = call(runId, verb, request.apply(UUID.randomUUID().toString()));
    if (granted.isEmpty()) {
      return Optional.empty();
    }
    Hold.Grant grant = granted.getFirst();
    try {
      // Only now, when the last holder can add nothing.
      List<RunEvent> history = fresh ? List.of() : read(runId, 0);
      Hold hold = new Hold(grant, history, holds, host, database.lease().toNanos());
      holds.add(hold);
      return Optional.of(hold);
    } catch (WorkbenchException e) {
      query(
          runId,
          "give up",
          "UPDATE $schema.runs SET hold = NULL WHERE id = ? AND hold = ?",
          row -> true,
          runId,
          grant.token());
      throw e;
    }
  }

  public boolean held(String runId) {
    return state(runId).filter(State::held).isPresent();
  }

  private Optional<State> state(String runId) {
    return call(
            runId,
            "look at",
            connection ->
                database.rows(
                    connection,
                    "SELECT born, %s, holder, home, coalesce(home_reason, '') FROM $schema.runs WHERE id = ?"
                        .formatted(heldSql()),
                    row ->
                        new State(
                            row.getString(1),
                            row.getBoolean(2),
                            row.getString(3),
                            Optional.ofNullable(row.getString(4)),
                            row.getString(5)),
                    runId))
        .stream()
        .findFirst();
  }

  private boolean elsewhere(State run) {
    return run.home().filter(home -> !home.equals(host.id())).isPresent();
  }

  private WorkbenchException refusal(String runId, State run) {
    return elsewhere(run)
        ? new ConflictException(
            "Run '%s' stays with %s. Do this there. If that host is gone, bring what is left of its folder here and call PostgresRunStore.adopt."
                .formatted(runId, run.reason()))
        : StoreRules.held(runId, run.holder());
  }

  public List<String> ids() {
    return database.query(
        "list the runs", "SELECT id FROM $schema.runs ORDER BY id", row -> row.getString(1));
  }

  public List<RunEvent> read(String runId, long after) {
    List<Optional<String>> rows =
        query(
            runId,
            "read",
            "SELECT event FROM $schema.runs LEFT JOIN $schema.events ON run_id = id AND seq > ? WHERE id = ? ORDER BY seq",
            row -> Optional.ofNullable(row.getString(1)),
            after,
            runId);
    if (required(runId, rows).isEmpty()) {
      return List.of();
    }
    List<RunEvent> events = new ArrayList<>(rows.size());
    for (Optional<String> text : rows) {
      long last = Math.max(after, 0) + events.size();
      try {
        RunEvent event = RunEvent.fromJson(runId, Stored.value(text.orElseThrow(), JsonNode.class));
        StoreRules.requireNext(event, last);
        events.add(event);
      } catch (IllegalArgumentException e) {
        throw new WorkbenchException(
            "Event %s of run '%s' in %s.events cannot be read: %s. Upgrade Workbench if a later release wrote it, or else restore the row."
                .formatted(last + 1, runId, database.schema(), e.getMessage()),
            e);
      }
    }
    return Collections.unmodifiableList(events);
  }

  public List<SharedRunStore.Due> due(Map<String, Set<String>> versions, Instant now) {
    Rows known = new Rows(VERSIONS);
    versions.forEach(
        (name, all) -> all.forEach(version -> known.add(Stored.text(name), Stored.text(version))));
    List<Object> arguments = new ArrayList<>(List.of(now.toEpochMilli(), host.id()));
    arguments.addAll(known.arrays());
    return database.call(
        "list the runs that are due",
        () -> false,
        connection ->
            database.<SharedRunStore.Due>rows(
                connection,
                """
                SELECT id, revision FROM (
                  SELECT * FROM $schema.runs WHERE wake_at <= ? AND hold IS NULL
                  UNION ALL SELECT * FROM $schema.runs WHERE hold IS NOT NULL AND NOT %s) r
                WHERE (home IS NULL OR home = ?) AND (workflow, version) IN (%s)
                """
                    .formatted(heldSql(), VERSIONS.select()),
                row -> new Found(this, row.getString(1), row.getLong(2)),
                arguments.toArray()));
  }

  private record Found(Runs runs, String runId, long revision) implements SharedRunStore.Due {
    /** Also clears the hold of an instance that died after the run had come to rest. */
    @Override
    public void rest(Optional<Instant> wakeTime) {
      runs.query(
          runId,
          "note the wake time of",
          "UPDATE $schema.runs SET wake_at = ?::bigint, hold = NULL WHERE id = ? AND revision = ? AND NOT "
              + runs.heldSql(),
          row -> true,
          wakeTime.map(Instant::toEpochMilli).orElse(null),
          runId,
          revision);
    }
  }

  public Path folder(String runId) {
    Optional<Hold> hold = hold(runId);
    if (hold.isPresent()) {
      return hold.get().folder();
    }
    State run = state(runId).orElseThrow(() -> unknown(runId));
    if (elsewhere(run)) {
      throw refusal(runId, run);
    }
    return host.folder(runId, run.born());
  }

  public void adopt(String runId) {
    State run = state(runId).orElseThrow(() -> unknown(runId));
    host.folder(runId, run.born());
    List<Boolean> adopted =
        query(
            runId,
            "adopt",
            "UPDATE $schema.runs SET home = ?, home_reason = ? WHERE id = ? AND NOT %s RETURNING 1"
                .formatted(heldSql()),
            row -> true,
            host.mark(),
            host.having("adopted it"),
            runId);
    if (adopted.isEmpty()) {
      throw StoreRules.held(runId, run.holder());
    }
  }

  public void delete(String runId) {
    State run = state(runId).orElseThrow(() -> unknown(runId));
    // The sequence number keeps it from missing events that were added after its snapshot.
    query(
        runId,
        "delete",
        """
        WITH gone AS (
          DELETE FROM $schema.runs WHERE id = ? AND born = ? AND NOT %s AND (home IS NULL OR home = ?)
            AND last_seq = (SELECT last_seq FROM $schema.runs WHERE id = ?)
          RETURNING id)
        DELETE FROM $schema.events WHERE run_id = (SELECT id FROM gone)
        """
            .formatted(heldSql()),
        row -> true,
        runId,
        run.born(),
        host.id(),
        runId);
    Optional<State> left = state(runId).filter(same -> same.born().equals(run.born()));
    if (left.isPresent()) {
      throw refusal(runId, left.get());
    }
    host.remove(runId, run.born());
  }

  <T> List<T> query(
      String runId,
      String verb,
      String sql,
      Database.Reader<T> reader,
      @Nullable Object... arguments) {
    return call(runId, verb, connection -> database.rows(connection, sql, reader, arguments));
  }

  /** A run that is held here waits for the database, as giving up would fail it. */
  private <T> T call(String runId, String verb, Database.Work<T> work) {
    return database.call(
        verb + " run '" + StoreRules.runId(runId) + "'",
        () -> hold(runId).filter(hold -> !hold.over()).isPresent(),
        work);
  }

  /** The first row of a statement that gives none only for an unknown run. */
  <T> T required(String runId, List<T> rows) {
    if (rows.isEmpty()) {
      throw unknown(runId);
    }
    return rows.getFirst();
  }

  private UnknownRunException unknown(String runId) {
    return new UnknownRunException(
        "There is no run '%s' in PostgreSQL (schema %s). Check the id and the database."
            .formatted(runId, database.schema()));
  }
}
