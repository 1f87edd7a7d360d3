package io.agentworkbench.spi;

import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What one agent call of a labelled run has used. Charges with the same run id, sequence number and
 * time are one charge.
 *
 * @param sequence that of the event that ended the call
 * @param time that event's
 * @param labels the run's at that time
 */
public record Charge(
    String runId, long sequence, Instant time, Map<String, String> labels, Spend spend) {
  public Charge {
    labels = Map.copyOf(labels);
  }

  /** The charge for an event, if it makes one. {@code run} is as of just before or after it. */
  public static Optional<Charge> of(RunSummary run, RunEvent entry) {
    if (run.dryRun()
        || run.labels().isEmpty()
        || !(entry.event() instanceof Event.CallFinished call)) {
      return Optional.empty();
    }
    return call.agent()
        .map(
            agent ->
                new Charge(
                    run.runId(),
                    entry.sequence(),
                    entry.time(),
                    run.labels(),
                    Spend.none().plus(agent.usage())));
  }
}
