package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Optional;

/** Main's answer on where proposed lessons belong. It cannot reword them. */
public record LessonRulings(
    @JsonPropertyDescription("One entry for each proposed lesson, in their order.")
        List<Entry> lessons) {

  /** What one lesson deserves. */
  public record Entry(
      @JsonPropertyDescription("Where it belongs. Leave it out if it is not worth keeping.")
          Optional<Handoff.Lesson.Kind> keepAs,
      @JsonPropertyDescription("Why, in one sentence.") String reason,
      @JsonProperty(defaultValue = "\"\"")
          @JsonPropertyDescription("The Markdown file to add it to. Empty for MEMORY.")
          String path,
      @JsonProperty(defaultValue = "\"\"")
          @JsonPropertyDescription("For MEMORY and SKILL: one line that says when it applies.")
          String summary,
      @JsonProperty(defaultValue = "[]")
          @JsonPropertyDescription(
              "For MEMORY: one to eight words that the goal or paths of a task would hold if it applies.")
          List<String> tags) {

    public Entry {
      path = path == null ? "" : path;
      summary = summary == null ? "" : summary;
      tags = tags == null ? List.of() : tags;
    }
  }
}
