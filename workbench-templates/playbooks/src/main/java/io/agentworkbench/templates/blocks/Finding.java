package io.agentworkbench.templates.blocks;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** One thing that a reviewer or tester found wrong. */
public record Finding(
    @JsonPropertyDescription(
            "Empty for a new finding. For an earlier finding that still stands, its id, such as F1.")
        String id,
    @JsonPropertyDescription(
            "P0: blocks release (data loss, security hole, broken build). P1: a clear defect. P2: advice, which nobody has to act on.")
        Severity severity,
    @JsonPropertyDescription("The path from the repository's root.") String file,
    @JsonPropertyDescription("The line in the file as it is now, or 0 if it concerns no one line.")
        int line,
    @JsonPropertyDescription("What is wrong, in one or two sentences.") String issue,
    @JsonPropertyDescription(
            "For a P0 or P1, a concrete input or scenario that fails, and the wrong result that it gives. For advice, the code.")
        String evidence,
    @JsonPropertyDescription("The smallest change that would mend it.") String suggestedFix,
    @JsonPropertyDescription("The requirement or decision at stake, such as AC2 or D1; else empty.")
        String reference) {

  /** A new finding, with no more than its place and what is wrong. */
  public static Finding of(Severity severity, String file, int line, String issue) {
    return new Finding("", severity, file, line, issue, issue, "", "");
  }

  /** The findings that must be mended. */
  public static List<Finding> blocking(List<Finding> findings) {
    return findings.stream().filter(finding -> finding.severity().blocks()).toList();
  }

  /** A copy with this id. */
  public Finding withId(String id) {
    return new Finding(id, severity, file, line, issue, evidence, suggestedFix, reference);
  }

  /** {@code file:line}, or the file alone. */
  public String place() {
    return line > 0 ? file + ":" + line : file;
  }

  /** One line, for a gate's evidence or a message. */
  public String headline() {
    return (id + " " + severity + " " + place()).strip() + ": " + issue;
  }
}
