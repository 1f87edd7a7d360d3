package io.agentworkbench.engine.internal.interpreter;

import com.google.common.math.LongMath;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import java.time.Duration;

/** Pauses that double from {@code first} up to {@code longest}. */
record Backoff(Duration first, Duration longest) {
  /** Between half and all of the time. The jitter is a hash, so that a replay has the same. */
  Duration after(int faults, String runId, String call) {
    long most =
        Math.min(
            LongMath.saturatedMultiply(first.toMillis(), LongMath.saturatedPow(2, faults)),
            longest.toMillis());
    long hash = Long.parseLong(Fingerprint.of(runId, call, faults).substring(0, 8), 16);
    return Duration.ofMillis(most - hash % Math.max(1, most / 2));
  }
}
