package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** Main's answer after making a small change itself. */
public record DirectChange(
    @JsonPropertyDescription("What you changed and why, or why you stopped.") String summary,
    @JsonPropertyDescription("One entry for each acceptance criterion.") List<Criterion> criteria,
    @JsonPropertyDescription(
            "What turned out to be at stake. Empty if the change was as small and safe as expected.")
        List<Concern> concerns,
    @JsonPropertyDescription("Material decisions that you met. Usually empty.")
        List<Proposal> decisions,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "Lessons that would help later tasks in this project. Usually empty.")
        List<Handoff.Lesson> knowledge) {
  public DirectChange {
    knowledge = knowledge == null ? List.of() : knowledge;
  }
}
