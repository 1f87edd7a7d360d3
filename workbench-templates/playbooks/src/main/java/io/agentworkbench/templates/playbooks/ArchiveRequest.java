package io.agentworkbench.templates.playbooks;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Optional;

/**
 * A session to archive.
 *
 * @param goal what the session was about, or anything else that the files do not show
 * @param commit whether to offer a commit, which still needs passing checks and a person's approval
 */
public record ArchiveRequest(
    Optional<String> goal, @JsonProperty(defaultValue = "false") boolean commit) {
  /** Archives what the files show, and offers no commit. */
  public static ArchiveRequest defaults() {
    return new ArchiveRequest(Optional.empty(), false);
  }

  /** A copy that offers a commit. */
  public ArchiveRequest withCommit() {
    return new ArchiveRequest(goal, true);
  }
}
