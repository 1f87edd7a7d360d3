package io.agentworkbench.templates.playbooks.internal.swarm;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.internal.Disputes;
import io.agentworkbench.templates.playbooks.internal.lessons.Learned;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import io.agentworkbench.workspace.FileChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one worker did.
 *
 * @param diff of its files, as it left them
 */
public record Part(Split.Worker worker, Answer answer, Diff diff) {
  /** A worker's answer. */
  public record Answer(
      @JsonPropertyDescription("What you did, how you tested it, and what is left.") String summary,
      @JsonPropertyDescription(
              "Where the contract, a requirement or another worker's part contradicts what your part needs: both sides, and what you did about it. Usually empty.")
          List<String> conflicts,
      @JsonPropertyDescription(Disputes.FIELD) Optional<String> dispute,
      Optional<Learned> learned) {

    Answer given(List<Memory.Recalled> lessons) {
      return new Answer(summary, conflicts, dispute, learned.map(it -> it.given(lessons)));
    }
  }

  /** The worker's files that someone else has changed since it finished. */
  List<String> overwritten(Diff now) {
    List<FileChange> later = worker.scope().within(now).files();
    return Stream.concat(diff.files().stream(), later.stream())
        .filter(file -> !later.contains(file) || !diff.files().contains(file))
        .map(FileChange::path)
        .distinct()
        .toList();
  }

  Map<String, Object> account() {
    return Map.of(
        "worker",
        worker.name(),
        "task",
        worker.task(),
        "says",
        answer.summary(),
        "reallyChanged",
        diff.paths());
  }
}
