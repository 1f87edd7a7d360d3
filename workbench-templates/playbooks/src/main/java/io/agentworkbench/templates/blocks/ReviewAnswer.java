package io.agentworkbench.templates.blocks;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** A reviewer's answer. */
public record ReviewAnswer(
    @JsonPropertyDescription("Your conclusion, in two or three sentences.") String summary,
    @JsonPropertyDescription(
            "Every changed file that you read, spelled as under 'changed files'. All of them must be here.")
        List<String> filesReviewed,
    @JsonPropertyDescription("What is wrong. Empty if you found nothing.") List<Finding> findings)
    implements Reviewed {

  public ReviewAnswer {
    filesReviewed = List.copyOf(filesReviewed);
    findings = List.copyOf(findings);
  }
}
