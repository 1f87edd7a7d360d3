package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** A researcher's answer. */
public record Notes(
    @JsonPropertyDescription("The answer to the questions, in a few sentences.") String summary,
    @JsonPropertyDescription("Only what you saw yourself.") List<Fact> facts,
    @JsonPropertyDescription("What you conclude from the facts but did not see.")
        List<String> inferences,
    @JsonPropertyDescription("What you could not find out.") List<String> openQuestions) {

  /** Something seen, and where. */
  public record Fact(
      String statement,
      @JsonPropertyDescription("path:line in the repository, or a URL.") String source) {}
}
