package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.Reviewed;
import java.util.List;

/** The answer of the primary or secondary reviewer. */
public record CodeReview(
    @JsonPropertyDescription("Your conclusion, in two or three sentences.") String summary,
    @JsonPropertyDescription(
            "Every changed file that you read, spelled as under 'changed files'. All of them must be here.")
        List<String> filesReviewed,
    @JsonPropertyDescription("One entry for each acceptance criterion.") List<Criterion> criteria,
    @JsonPropertyDescription(
            "What is wrong now, earlier findings that still stand included. Empty if you found nothing.")
        List<Finding> findings,
    @JsonPropertyDescription(
            "Possible P0 or P1 defects on which you reached no conclusion. Each goes to an arbiter. Usually empty.")
        List<Finding> undecided,
    @JsonPropertyDescription(
            "Material decisions that the code makes and the contract does not record. Usually empty.")
        List<Proposal> unrecordedDecisions,
    @JsonPropertyDescription("What is at stake in the diff beyond what the contract lists.")
        List<Concern> concerns,
    @JsonPropertyDescription("True only if important behaviour of the change has no test.")
        boolean seriousTestGap,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "What the handoff's walkthrough says that the code does not do. Usually empty.")
        List<String> walkthroughErrors,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "Up to three questions that the developer should ask before accepting this.")
        List<String> questionsToAsk)
    implements Reviewed {
  public CodeReview {
    walkthroughErrors = walkthroughErrors == null ? List.of() : walkthroughErrors;
    questionsToAsk = questionsToAsk == null ? List.of() : questionsToAsk;
  }
}
