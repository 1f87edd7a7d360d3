package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** An arbiter's answer on one disputed finding. */
public record Ruling(
    @JsonPropertyDescription(
            "UPHELD: it is a P0 or P1 defect. DISMISSED: it is not. UNSETTLED: the evidence does not decide it.")
        Result result,
    @JsonPropertyDescription("Why, in a few sentences.") String reasoning,
    @JsonPropertyDescription("What you checked yourself: path:line, or an input and its result.")
        String evidence) {

  /** The outcome of a dispute. */
  public enum Result {
    UPHELD,
    DISMISSED,
    UNSETTLED
  }
}
