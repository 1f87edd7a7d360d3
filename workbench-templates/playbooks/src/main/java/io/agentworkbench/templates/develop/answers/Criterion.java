package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** A judgement of one acceptance criterion. */
public record Criterion(
    @JsonPropertyDescription("The criterion's id in the contract, such as AC1.") String id,
    Result result,
    @JsonPropertyDescription("The test, code or output that shows it, or what is missing.")
        String evidence) {

  /** Whether it holds. */
  public enum Result {
    MET,
    NOT_MET,
    COULD_NOT_CHECK,
    /** A later request of the developer's has overruled it. */
    SUPERSEDED
  }
}
