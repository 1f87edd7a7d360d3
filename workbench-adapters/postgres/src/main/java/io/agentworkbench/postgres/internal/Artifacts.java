package io.agentworkbench.postgres.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.spi.ArtifactStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Artifacts in a table. A holder's writes are fenced like its events. */
public record Artifacts(Runs runs) implements ArtifactStore {
  @Override
  public void write(String runId, String path, byte[] content) throws IOException {
    String token = runs.token(runId).orElse(null);
    List<byte[]> written =
        query(
            runId,
            "write an artifact of",
            """
            INSERT INTO $schema.artifacts
            SELECT id, ?, ?, ? FROM $schema.runs WHERE id = ? AND (?::text IS NULL OR hold = ?)
            FOR SHARE
            ON CONFLICT (run_id, path_digest) DO UPDATE SET content = excluded.content
            RETURNING ''::bytea
            """,
            Stored.digest(path),
            Stored.text(path),
            content,
            runId,
            token,
            token);
    if (written.isEmpty()) {
      runs.lose(runId);
      throw new IOException("Run '" + runId + "' has been deleted or taken over");
    }
  }

  @Override
  public byte[] read(String runId, String path) throws IOException {
    return query(
            runId,
            "read an artifact of",
            "SELECT content FROM $schema.artifacts WHERE run_id = ? AND path_digest = ?",
            runId,
            Stored.digest(path))
        .stream()
        .findFirst()
        .orElseThrow(() -> new NoSuchFileException(path));
  }

  @Override
  public void delete(String runId) throws IOException {
    query(
        runId, "delete the artifacts of", "DELETE FROM $schema.artifacts WHERE run_id = ?", runId);
  }

  private List<byte[]> query(String runId, String verb, String sql, @Nullable Object... arguments)
      throws IOException {
    try {
      return runs.query(runId, verb, sql, row -> row.getBytes(1), arguments);
    } catch (WorkbenchException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
