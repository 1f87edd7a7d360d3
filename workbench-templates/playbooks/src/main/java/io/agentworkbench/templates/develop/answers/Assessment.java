package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** Main's judgement of a task that changes no file. */
public record Assessment(
    @JsonPropertyDescription("The result for the user, in a few sentences.") String summary,
    @JsonPropertyDescription("One entry for each acceptance criterion.")
        List<Criterion> criteria) {}
