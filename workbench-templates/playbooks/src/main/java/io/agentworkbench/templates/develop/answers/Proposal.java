package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** A material decision, as an agent proposes it. It has no status or approval: code keeps those. */
public record Proposal(
    @JsonPropertyDescription("A few words that name the choice.") String title,
    @JsonPropertyDescription("All but TECHNICAL wait for the user.") Type type,
    @JsonPropertyDescription(
            "PROJECT_CONVENTION only if the project already does it this way, and 'evidence' has the path:line.")
        Source origin,
    List<String> affectedAreas,
    String context,
    String problem,
    @JsonPropertyDescription("The real alternatives, the chosen one included.")
        List<String> options,
    @JsonPropertyDescription(
            "The option that you propose, as a statement that a person can approve.")
        String decision,
    String rationale,
    String tradeOffs,
    @JsonPropertyDescription("path:line or a source that supports it.") String evidence,
    @JsonPropertyDescription("What must happen later because of it; else empty.") String followUp) {

  /** What the decision is about. */
  public enum Type {
    TECHNICAL,
    ARCHITECTURE,
    CONTRACT,
    PRODUCT,
    DOMAIN
  }

  /** The origins that an agent may claim. */
  public enum Source {
    AGENT_PROPOSAL,
    PROJECT_CONVENTION
  }
}
