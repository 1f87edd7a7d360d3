package io.agentworkbench.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;

/**
 * A value that was sent to a run from outside.
 *
 * @param key the sender's, or else a random one; a run takes one signal for each name and key
 * @param time when it was accepted
 */
public record Signal(String name, String key, JsonNode value, Instant time) {}
