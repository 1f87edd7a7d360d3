package io.agentworkbench.engine.internal.ledger;

import com.google.common.collect.Comparators;
import java.time.Instant;

/**
 * When the reply, signal or time came that lets a step go on.
 *
 * @param since when the step began to wait, which may be later
 */
public record Arrival(Instant time, Instant since) implements Comparable<Arrival> {
  /** When the step would have gone on, had a process been driving the run. */
  public Instant due() {
    return Comparators.max(time, since);
  }

  @Override
  public int compareTo(Arrival other) {
    return time.compareTo(other.time);
  }
}
