package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.develop.Screen;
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
        List<String> assets) {}
