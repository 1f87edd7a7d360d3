package io.agentworkbench.run;

/**
 * Something that went wrong, or that blocked the run.
 *
 * @param step the step's path, or empty for the run as a whole
 * @param detail the stack trace, raw answer or output behind the message; may be empty
 * @param tolerated whether an attempt step, a tolerate step or a script went on after it
 */
public record Failure(String step, Kind kind, String message, String detail, boolean tolerated) {
  /** The cause in one word. Later releases may add to these. */
  public enum Kind {
    /** The agent's call failed. */
    AGENT,
    /**
     * A passing fault in one try of a call: of an agent's service, or one that a task retries on.
     */
    TRANSIENT,
    /** No answer fitted the schema, or a person's reply did not fit its type. */
    INVALID_ANSWER,
    /** A critic rejected the last attempt. */
    REJECTED,
    /** A program could not be started, or exited with an error that no step judged. */
    COMMAND,
    /** An action or a script failed, or the host refused a tool. */
    TASK,
    /** A step's own timeout passed. */
    TIMEOUT,
    /** A promised file is missing, or an artifact could not be written. */
    ARTIFACT,
    /** A function of the definition threw, or gave something unusable. */
    DEFINITION,
    /** Items or branches failed. Each has a failure of its own. */
    ITEMS,
    /** The workflow itself reported it, in a tolerate step. */
    REPORTED,
    /** The run has completed with a {@link Note} that no agent saw. */
    UNSEEN_NOTE,
    /** The run went on after a tool, or work that lost a race, was stopped halfway. */
    UNKNOWN_EFFECT,
    /** Blocks: a rule failed or could not be judged. */
    GATE,
    /** Blocks: a loop used up its rounds. */
    OUT_OF_ROUNDS,
    /** Blocks: a blocked step was reached, or a merge had conflicts. */
    BLOCKED,
    /** Blocks: a person did not approve. */
    NOT_APPROVED,
    /** Blocks: no model of another family answered. */
    FAMILY,
    /** Blocks: the workspace was changed where it may not be. */
    BREACH,
    /** Stops the run: bad credentials, a usage limit, or a store that cannot write. */
    FATAL,
    /** Stops the run: one of its limits is spent. */
    LIMIT,
    /**
     * Stops the run: an agent's service is down or limited for longer than the run may wait. See
     * {@link RunResult#resumeAt}.
     */
    OUTAGE
  }

  @Override
  public String toString() {
    return step.isEmpty() ? message : step + ": " + message;
  }
}
