package io.agentworkbench.agent;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * An agent's call of one of the Java tools that its step was given.
 *
 * @param id the agent's call, and this one's place in it
 * @param call the agent's call that asked for it
 * @param input the arguments as the agent gave them
 * @param key its idempotency key, which a repeat of the same effect shares; empty if it was refused
 * @param result what the agent was told
 */
public record ToolCall(
    String id,
    String call,
    String step,
    String tool,
    JsonNode input,
    String key,
    Status status,
    String result) {
  /** What came of it. */
  public enum Status {
    /** It ran and returned. */
    DONE,
    /** It had been done before, so the agent got that result. */
    REUSED,
    /** It threw, or the host's policy refused it. */
    FAILED,
    /** It did not run: there is no such tool, its arguments do not fit, or a person refused. */
    REFUSED,
    /** It has begun and not returned, so it may or may not have taken effect. */
    UNKNOWN
  }

  /** Whether the agent got a result, and not an error. */
  public boolean succeeded() {
    return status == Status.DONE || status == Status.REUSED;
  }

  /** A copy that has ended so. */
  public ToolCall ended(Status status, String result) {
    return new ToolCall(id, call, step, tool, input, key, status, result);
  }
}
