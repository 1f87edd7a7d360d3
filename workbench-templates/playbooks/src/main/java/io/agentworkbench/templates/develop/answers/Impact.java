package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** An estimate of a change, from which code takes its level. */
public record Impact(
    @JsonPropertyDescription(
            "True only for wording, comments, docs or text-only configuration, with no change of behaviour.")
        boolean textOnly,
    @JsonPropertyDescription("How many files will change, tests included.") int files,
    @JsonPropertyDescription("About how many lines will be added plus deleted.") int lines,
    @JsonPropertyDescription(
            "Everything that is at stake. Empty for a small, internal, low-risk change.")
        List<Concern> concerns) {}
