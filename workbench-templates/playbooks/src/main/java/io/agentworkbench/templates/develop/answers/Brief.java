package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** The answer of the intake. */
public record Brief(
    @JsonPropertyDescription("The goal in one sentence.") String goal,
    TaskType type,
    @JsonPropertyDescription(
            "True only if the user wants an answer and no file changed, such as a diagnosis without a fix or a test run.")
        boolean reportOnly,
    @JsonPropertyDescription("What the user will have at the end.") List<String> deliverables,
    @JsonPropertyDescription(
            "Statements that must be true at the end, each of which can be checked by itself.")
        List<String> acceptanceCriteria,
    @JsonPropertyDescription("What the task covers.") String scope,
    @JsonPropertyDescription("What it leaves alone.") List<String> nonGoals,
    @JsonPropertyDescription(
            "Files, folders or globs that may be changed, tests included, relative to the repository's root. For a review, those to review. Empty sets no limit.")
        List<String> allowedPaths,
    @JsonPropertyDescription("What could go wrong.") List<String> risks,
    Impact impact,
    @JsonPropertyDescription("True if you had to guess what the user is after.")
        boolean intentUnclear,
    @JsonPropertyDescription("Questions that need a wider search of the repository. Usually empty.")
        List<String> repoResearch,
    @JsonPropertyDescription("Questions that need sources outside the repository. Usually empty.")
        List<String> webResearch,
    @JsonPropertyDescription("What only the user can settle. Usually empty.")
        List<Ambiguity> ambiguities,
    @JsonPropertyDescription(
            "For a visual implementation, each state that has a reference image. Otherwise empty.")
        List<Screen> screens,
    @JsonPropertyDescription(
            "For a visual implementation, the paths of fonts, icons and images to use. Otherwise empty.")
        List<String> assets,
    @JsonPropertyDescription(
            "The numbers, from 1, of the acceptance criteria about what a web page or a desktop program does when someone uses it. Otherwise empty.")
        @JsonProperty(defaultValue = "[]")
        List<Integer> criteriaToTry) {
  /** A state of a page that the intake found a reference image for. */
  public record Screen(
      @JsonPropertyDescription("The state, such as 'empty cart'.")
          @JsonProperty(defaultValue = "default")
          String name,
      @JsonPropertyDescription("The path of the reference (PNG, JPEG or HTML) in the repository.")
          String reference,
      @JsonPropertyDescription(
              "The page: the path of an HTML file in the repository, or the URL of a server on localhost.")
          String target,
      @JsonPropertyDescription(
              "The viewport's width in CSS pixels, or 0 for the width of the reference image.")
          @JsonProperty(defaultValue = "0")
          int width,
      @JsonPropertyDescription("How far the page is scrolled down, in CSS pixels.")
          @JsonProperty(defaultValue = "0")
          int scrollY,
      @JsonPropertyDescription(
              "JavaScript that brings the loaded page into this state; else empty.")
          @JsonProperty(defaultValue = "\"\"")
          String setup) {}
}
