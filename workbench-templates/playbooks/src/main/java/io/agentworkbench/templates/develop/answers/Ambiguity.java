package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** Something that the goal leaves open. */
public record Ambiguity(
    @JsonPropertyDescription(
            "The question for the user, with the options that you see. It must make sense on its own.")
        String question,
    @JsonPropertyDescription("What the reply would change.") Affects affects,
    @JsonPropertyDescription(
            "Where you looked in the code and docs, and why they do not settle it. Empty if they do.")
        String whyUnsettled) {

  /** What depends on the reply. */
  public enum Affects {
    NOTHING_MATERIAL,
    BEHAVIOUR,
    SCOPE,
    COMPATIBILITY,
    DATA,
    ACCEPTANCE
  }

  public boolean needsUser() {
    return affects != Affects.NOTHING_MATERIAL && !whyUnsettled.isBlank() && !question.isBlank();
  }
}
