package io.agentworkbench.templates.playbooks.internal.swarm;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.Reviewed;
import java.util.List;
import java.util.stream.Stream;

/** The coordinator's judgement of the parts together. */
public record Reconciliation(
    @JsonPropertyDescription("What the change now does, in two or three sentences.") String summary,
    @JsonPropertyDescription("Every changed file that you read, spelled as under 'changed files'.")
        List<String> filesReviewed,
    @JsonPropertyDescription("One entry for each requirement.") List<Met> requirements,
    @JsonPropertyDescription("What must change, including what a ruling of yours demands.")
        List<Finding> findings,
    @JsonPropertyDescription(
            "Only for the open conflicts that a requirement decides. The others go to a person.")
        List<Ruling> rulings,
    @JsonPropertyDescription(
            "Conflicts that are not listed yet, and that no requirement decides: both sides, and the options.")
        List<String> newConflicts)
    implements Reviewed {

  /** Whether one requirement holds. */
  public record Met(
      @JsonPropertyDescription("Such as R1.") String id,
      boolean met,
      @JsonPropertyDescription("The code and the test that show it, or what is missing.")
          String evidence) {}

  /** How a conflict is settled. */
  public record Ruling(
      @JsonPropertyDescription("Such as C1.") String conflict,
      String decision,
      @JsonPropertyDescription("The id of the requirement that decides it, such as R2.")
          String requirement) {}

  /** A requirement that it does not mention is not met. */
  List<String> unmet(Split split) {
    return split.numbered().keySet().stream()
        .flatMap(
            id -> {
              List<Met> said = requirements.stream().filter(it -> it.id().equals(id)).toList();
              return said.isEmpty()
                  ? Stream.of(id + " was not judged")
                  : said.stream().filter(it -> !it.met()).map(it -> id + ": " + it.evidence());
            })
        .toList();
  }
}
