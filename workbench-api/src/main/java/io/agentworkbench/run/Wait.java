package io.agentworkbench.run;

import java.time.Instant;
import java.util.Optional;

/**
 * A step that waits for a time or for a signal.
 *
 * @param since when it began to wait
 * @param until when a sleep ends
 * @param signal the name of the signal that it waits for
 */
public record Wait(String step, Instant since, Optional<Instant> until, Optional<String> signal) {}
