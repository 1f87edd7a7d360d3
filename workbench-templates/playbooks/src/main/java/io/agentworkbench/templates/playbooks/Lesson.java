package io.agentworkbench.templates.playbooks;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Locale;

/**
 * Something learned that later work should know.
 *
 * @param summary one line, which goes into the index
 * @param tags the words by which a task finds it, in lower case
 */
public record Lesson(
    @JsonPropertyDescription("The lesson in one line of at most 200 characters.") String summary,
    @JsonPropertyDescription(
            "One to eight words that the text or the paths of a task would hold if this concerns it, such as a library, a module or a file name.")
        List<String> tags,
    @JsonPropertyDescription("What happened, why, and what to do next time.") String text) {

  public Lesson {
    summary = summary.replaceAll("[\\s\\p{Cc}\\p{Z}]+", " ").strip();
    tags =
        tags.stream()
            .map(
                tag ->
                    tag.replaceAll("[\\s\\p{Cc}\\p{Z},()]+", " ").strip().toLowerCase(Locale.ROOT))
            .filter(tag -> !tag.isEmpty())
            .distinct()
            .toList();
    if (summary.isEmpty() || summary.length() > 200) {
      throw new IllegalArgumentException("A lesson needs a summary of 1 to 200 characters.");
    }
    if (tags.isEmpty() || tags.size() > 8 || tags.stream().anyMatch(tag -> tag.length() > 80)) {
      throw new IllegalArgumentException("A lesson needs 1 to 8 tags of at most 80 characters.");
    }
    if (text.length() > 10_000) {
      throw new IllegalArgumentException(
          "A lesson's text may have 10,000 characters. Split it up.");
    }
  }
}
