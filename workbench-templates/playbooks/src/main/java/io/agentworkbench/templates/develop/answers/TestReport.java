package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.blocks.Finding;
import java.util.List;

/** The tester's answer. */
public record TestReport(
    @JsonPropertyDescription("Your conclusion, in two or three sentences.") String summary,
    @JsonPropertyDescription("What you ran or traced, each with its result.")
        List<String> exercised,
    @JsonPropertyDescription("What you could not test, and why.") List<String> notTested,
    @JsonPropertyDescription(
            "What is wrong now, earlier findings that still stand included. Empty if you found nothing.")
        List<Finding> findings,
    @JsonPropertyDescription("True only if important behaviour of the change has no test.")
        boolean seriousTestGap) {}
