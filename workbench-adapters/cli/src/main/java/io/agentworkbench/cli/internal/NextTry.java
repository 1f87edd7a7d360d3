package io.agentworkbench.cli.internal;

import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.RunStore;
import java.time.Instant;
import java.util.Optional;

/** The resume that {@code serve} owes a run which a provider's limit has stopped. */
public final class NextTry {
  private NextTry() {}

  /** Its time, unless it has been called off. */
  public static Optional<Instant> of(RunResult<?> run, RunStore store) {
    return run.resumeAt()
        .filter(
            due ->
                run.status() == RunStatus.FAILED
                    && !store.posts(run.runId()).containsKey(calledOff(run)));
  }

  /**
   * To the engine such a run has ended, so that it would take no request to cancel.
   *
   * @return whether there was a try to call off
   */
  public static boolean callOff(RunResult<?> run, RunStore store) {
    return of(run, store).isPresent() && store.post(run.runId(), calledOff(run), "");
  }

  /** The post holds for this stop alone. */
  private static String calledOff(RunResult<?> run) {
    return "called-off-" + run.updated().toEpochMilli();
  }
}
