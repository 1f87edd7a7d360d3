package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** The answer of a debugging stage. */
public record Diagnosis(
    @JsonPropertyDescription("What goes wrong, against what is expected.") String symptom,
    @JsonPropertyDescription(
            "The command or input that shows the fault, and what it gave. Empty if you could not reproduce it.")
        String reproduction,
    @JsonPropertyDescription("Why it happens, with path:line. Empty if you did not find out.")
        String cause,
    @JsonPropertyDescription("What shows that this is the cause, and what you ruled out.")
        List<String> evidence,
    @JsonPropertyDescription("The smallest fix, and the test that would catch the fault again.")
        String proposedFix,
    @JsonPropertyDescription("The files that the fix and its test would change.")
        List<String> fixPaths,
    Impact fixImpact,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "Those under 'failures' that the fix will not mend. If in doubt, leave one out.")
        List<String> unrelatedFailures) {
  public Diagnosis {
    unrelatedFailures = unrelatedFailures == null ? List.of() : unrelatedFailures;
  }

  public boolean conclusive() {
    return !reproduction.isBlank() && !cause.isBlank();
  }
}
