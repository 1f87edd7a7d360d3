package io.agentworkbench.spi;

import java.io.IOException;

/** Keeps the artifacts of runs. Paths are relative and normalised, with slashes and no "..". */
public interface ArtifactStore {
  /** Writes atomically: a reader sees the old bytes or the new. */
  void write(String runId, String path, byte[] content) throws IOException;

  /** The bytes last written. An artifact that does not exist is an {@code IOException}. */
  byte[] read(String runId, String path) throws IOException;

  /** Removes all of a run's artifacts. */
  void delete(String runId) throws IOException;
}
