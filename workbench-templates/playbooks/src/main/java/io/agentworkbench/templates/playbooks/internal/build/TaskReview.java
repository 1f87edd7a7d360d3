package io.agentworkbench.templates.playbooks.internal.build;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.Reviewed;
import io.agentworkbench.templates.blocks.Severity;
import java.util.List;
import java.util.stream.Stream;

/** A reviewer's answer on one job. */
public record TaskReview(
    @JsonPropertyDescription(
            "Your conclusion, in two or three sentences. If it is not complete, what is missing.")
        String summary,
    @JsonPropertyDescription(
            "Whether the code now does all that the task asks. A stub or a part is not complete.")
        boolean complete,
    @JsonPropertyDescription("Every changed file that you read, spelled as under 'changed files'.")
        List<String> filesReviewed,
    @JsonPropertyDescription("What is wrong. Empty if you found nothing.") List<Finding> findings,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "Documentation outside the diff that it makes wrong, each as 'path: what'. It is updated later.")
        List<String> staleDocs)
    implements Reviewed {

  public TaskReview {
    staleDocs = staleDocs == null ? List.of() : List.copyOf(staleDocs);
  }

  /** What keeps the task from being accepted. */
  List<String> objections() {
    return Stream.concat(
            complete ? Stream.empty() : Stream.of("not complete: " + summary),
            findings.stream()
                .filter(finding -> finding.severity() == Severity.P0)
                .map(Finding::headline))
        .toList();
  }
}
