package io.agentworkbench.spi;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A store for several instances that share no disk. Its journals have a {@link Lease}, and engines
 * take over its runs by themselves.
 *
 * <p>A post makes its run due. A {@linkplain #setWakeTime wake time} that the holder's process
 * notes takes effect as the hold is given up. It does not replace being due for a post that this
 * process had not read by the time of the note.
 */
public interface SharedRunStore extends RunStore {
  /** A run that needs an engine. */
  interface Due {
    /** Its id. */
    String runId();

    /**
     * Notes that it has nothing to do before this time, or at all. That has no effect if it has got
     * a post or a holder since it was found.
     */
    void rest(Optional<Instant> wakeTime);
  }

  /**
   * The runs that this host may take and nobody holds, whose lease has run out or whose wake time
   * is {@code now} or earlier. An engine asks four times a second.
   *
   * @param versions the versions that the engine can drive, by the names of their workflows
   */
  List<Due> due(Map<String, Set<String>> versions, Instant now);

  /** Where artifacts go unless the engine is told otherwise, so that every instance reads them. */
  ArtifactStore artifacts();
}
