package io.agentworkbench.postgres.internal;

import io.agentworkbench.internal.text.StoreRules;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How anyone reaches a run without holding it: posts and wake times. */
public record Mail(Runs runs) {
  private static final Instant LATEST = Instant.ofEpochMilli(Long.MAX_VALUE);

  /** The post, and its making the run due, are one commit. */
  public boolean post(String runId, String key, String text) {
    String sender = UUID.randomUUID().toString();
    return runs.required(
            runId,
            runs.query(
                runId,
                "post to",
                """
                WITH run AS (
                  UPDATE $schema.runs SET revision = revision + 1, wake_at = 0 WHERE id = ?
                  RETURNING id)
                INSERT INTO $schema.posts AS p SELECT id, ?, ?, ? FROM run
                ON CONFLICT (run_id, key) DO UPDATE SET sender = p.sender RETURNING sender
                """,
                row -> row.getString(1),
                runId,
                StoreRules.postKey(key),
                sender,
                Stored.text(text)))
        .equals(sender);
  }

  public Map<String, String> posts(String runId) {
    record Row(long revision, @Nullable String key, String body) {}
    List<Row> rows =
        runs.query(
            runId,
            "read the posts to",
            "SELECT revision, key, coalesce(body, '') FROM $schema.runs LEFT JOIN $schema.posts ON run_id = id WHERE id = ?",
            row -> new Row(row.getLong(1), row.getString(2), row.getString(3)),
            runId);
    long revision = runs.required(runId, rows).revision();
    runs.hold(runId).ifPresent(hold -> hold.seen.accumulateAndGet(revision, Math::max));
    Map<String, String> posts = new TreeMap<>();
    for (Row row : rows) {
      if (row.key() != null) {
        posts.put(row.key(), Stored.value(row.body(), String.class));
      }
    }
    return Collections.unmodifiableMap(posts);
  }

  public void removePost(String runId, String key) {
    runs.required(
        runId,
        runs.query(
            runId,
            "remove a post to",
            "WITH gone AS (DELETE FROM $schema.posts WHERE run_id = ? AND key = ?) SELECT 1 FROM $schema.runs WHERE id = ?",
            row -> true,
            runId,
            StoreRules.postKey(key),
            runId));
  }

  public void setWakeTime(String runId, Optional<Instant> time) {
    if (runs.hold(runId).filter(hold -> hold.noteWake(time)).isEmpty()) {
      runs.required(
          runId,
          runs.query(
              runId,
              "note the wake time of",
              "UPDATE $schema.runs SET wake_at = ?::bigint, revision = revision + 1 WHERE id = ? RETURNING 1",
              row -> true,
              time.map(Instant::toEpochMilli).orElse(null),
              runId));
    }
  }

  public Map<String, Instant> wakeTimes(Instant latest) {
    return runs
        .database()
        .query(
            "list the runs that are due",
            "SELECT id, wake_at FROM $schema.runs WHERE wake_at <= ?",
            row -> Map.entry(row.getString(1), Instant.ofEpochMilli(row.getLong(2))),
            latest.isAfter(LATEST) ? Long.MAX_VALUE : latest.toEpochMilli())
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
