package io.agentworkbench.templates.playbooks.internal.build;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.blocks.internal.Disputes;
import io.agentworkbench.templates.playbooks.internal.lessons.Learned;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An implementer's answer. Nothing in it ticks a box. */
public record ImplementerAnswer(
    @JsonPropertyDescription(
            "DONE: you made the change. NO_CHANGE_NEEDED: the code already does it all. NEEDS_FILES: it cannot be done in the files that you were given. STUCK: you cannot do it.")
        Status status,
    @JsonPropertyDescription("What you changed and how you tested it, or what is in the way.")
        String summary,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription("With NEEDS_FILES, the further files or folders.")
        List<String> neededFiles,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "Documentation that you updated or that is now out of date, each as 'path: what'.")
        List<String> docUpdates,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription("Problems that you noticed and left alone.")
        List<String> openIssues,
    @JsonPropertyDescription(Disputes.FIELD) Optional<String> dispute,
    Optional<Learned> learned) {

  /** How far the implementer says that it got. */
  public enum Status {
    DONE,
    NO_CHANGE_NEEDED,
    NEEDS_FILES,
    STUCK
  }

  public ImplementerAnswer {
    neededFiles = neededFiles == null ? List.of() : List.copyOf(neededFiles);
    docUpdates = docUpdates == null ? List.of() : List.copyOf(docUpdates);
    openIssues = openIssues == null ? List.of() : List.copyOf(openIssues);
  }

  static ImplementerAnswer stuck(String why) {
    return new ImplementerAnswer(
        Status.STUCK, why, List.of(), List.of(), List.of(), Optional.empty(), Optional.empty());
  }

  /** With only the verdicts on lessons that its author was shown. */
  ImplementerAnswer given(List<Memory.Recalled> lessons) {
    return new ImplementerAnswer(
        status,
        summary,
        neededFiles,
        docUpdates,
        openIssues,
        dispute,
        learned.map(it -> it.given(lessons)));
  }

  /** The work as a whole, after a fix. */
  ImplementerAnswer then(ImplementerAnswer fix) {
    return new ImplementerAnswer(
        fix.status == Status.NO_CHANGE_NEEDED ? status : fix.status,
        summary + " Fix: " + fix.summary,
        fix.neededFiles,
        Stream.concat(docUpdates.stream(), fix.docUpdates.stream()).distinct().toList(),
        Stream.concat(openIssues.stream(), fix.openIssues.stream()).distinct().toList(),
        fix.dispute,
        Optional.of(Learned.of(Stream.concat(learned.stream(), fix.learned.stream()))));
  }
}
