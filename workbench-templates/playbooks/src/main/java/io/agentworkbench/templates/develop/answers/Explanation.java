package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** Main's answer to a person's question, or to what research left open. */
public record Explanation(
    @JsonPropertyDescription("Your answer, with path:line where the code shows it.")
        String explanation,
    @JsonPropertyDescription("What only the user can settle. Usually empty.")
        List<Ambiguity> ambiguities) {}
