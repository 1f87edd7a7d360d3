package io.agentworkbench.postgres.internal;

import io.agentworkbench.postgres.internal.Rows.Columns;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * One write of a holder, which also renews its lease. It is sent unchanged until it is answered,
 * and a second arrival changes nothing.
 */
final class Draft {
  private static final Columns HEAD =
      Columns.of(
          "id text, hold text, first_seq bigint, last_seq bigint, home text, home_reason text,"
              + " releases boolean, wake_at bigint, seen bigint, position text, status text,"
              + " workflow text, version text, asks boolean, tells boolean, labels text[],"
              + " summary text");
  private static final Columns EVENT = Columns.of("run_id text, seq bigint, event text");
  private static final Columns LABEL = Columns.of("run_id text, label text, position text");

  /**
   * The update is the fence: a takeover waits for its row, and after a takeover it finds no row.
   * The sequence numbers stop a write from leaving a gap after a failover that has lost commits,
   * and one that was delayed from undoing its successor.
   */
  private static final String FENCE =
      """
      WITH held AS (
        UPDATE $schema.runs r SET
          hold = CASE WHEN d.releases THEN NULL ELSE r.hold END,
          lease_until = clock_timestamp() + ? * interval '1 millisecond',
          last_seq = d.last_seq,
          wake_at = CASE WHEN d.seen IS NULL THEN r.wake_at
            WHEN r.revision > d.seen THEN 0 ELSE d.wake_at END,
          home = coalesce(r.home, d.home), home_reason = coalesce(r.home_reason, d.home_reason),
          position = d.position, status = d.status, workflow = d.workflow, version = d.version,
          asks = d.asks, tells = d.tells, labels = d.labels, summary = d.summary
        FROM (%s) d
        WHERE r.id = d.id AND r.hold = d.hold AND r.last_seq BETWEEN d.first_seq - 1 AND d.last_seq
        RETURNING r.id)
      """
          .formatted(HEAD.select());

  /** "IS TRUE" has the server hash the ids, where it would compare each row with each. */
  private static final String INSERT =
      ", new_%1$s AS (INSERT INTO $schema.%1$s SELECT * FROM (%2$s) n"
          + " WHERE (run_id IN (SELECT id FROM held)) IS TRUE ON CONFLICT DO NOTHING)\n";

  private static final String EVENTS = INSERT.formatted("events", EVENT.select());
  private static final String LABELS = INSERT.formatted("labels", LABEL.select());
  private static final String CHARGES = INSERT.formatted("charges", Index.CHARGE.select());

  final Rows head = new Rows(HEAD);
  final Rows events = new Rows(EVENT);
  final Rows labels = new Rows(LABEL);
  final Rows charges = new Rows(Index.CHARGE);
  long last;
  long characters;
  boolean releases;

  /** Writes many runs' drafts in one statement, and gives the ids of those still held. */
  static Set<String> write(Database database, Connection connection, List<Draft> drafts)
      throws SQLException {
    Draft all = new Draft();
    for (Draft draft : drafts) {
      all.head.addAll(draft.head);
      all.events.addAll(draft.events);
      all.labels.addAll(draft.labels);
      all.charges.addAll(draft.charges);
    }
    StringBuilder sql = new StringBuilder(FENCE);
    List<Object> arguments = new ArrayList<>(List.of(database.lease().toMillis()));
    arguments.addAll(all.head.arrays());
    insert(all.events, EVENTS, sql, arguments);
    insert(all.labels, LABELS, sql, arguments);
    insert(all.charges, CHARGES, sql, arguments);
    return Set.copyOf(
        database.rows(
            connection, sql + "SELECT id FROM held", row -> row.getString(1), arguments.toArray()));
  }

  private static void insert(Rows rows, String clause, StringBuilder sql, List<Object> arguments) {
    if (!rows.isEmpty()) {
      sql.append(clause);
      arguments.addAll(rows.arrays());
    }
  }
}
