package io.agentworkbench.templates.blocks.internal.acceptance;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** What the tester says at the end. It holds no verdict: those are its calls of {@code report}. */
public record TesterAnswer(
    @JsonPropertyDescription("What you tried, and why you left any item unreported.")
        String summary,
    @JsonPropertyDescription("If a log-in stops you, whose account is needed. Otherwise empty.")
        @JsonProperty(defaultValue = "\"\"")
        String logIn) {}
