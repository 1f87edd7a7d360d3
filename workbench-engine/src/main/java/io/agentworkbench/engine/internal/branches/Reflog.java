package io.agentworkbench.engine.internal.branches;

import io.agentworkbench.engine.internal.workspace.Git;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Where a ref has been, the latest first. */
record Reflog(String name, String tip, List<Entry> entries) {
  /** The ref came to a commit, for a reason in git's words. */
  record Entry(String commit, String reason) {}

  /** How much speaks for a commit being a branch's own work, the most first. */
  enum Claim {
    AMENDED,
    MADE,
    TIP,
    PASSED,
    NONE
  }

  static Reflog of(Git git, String name, String ref, String tip) throws IOException {
    return new Reflog(
        name,
        tip,
        git.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--")
            .orElse("")
            .lines()
            .map(line -> line.split(" ", 2))
            .map(entry -> new Entry(entry[0], entry[1]))
            .toList());
  }

  Claim claim(String commit) {
    if (left(commit, "commit \\(amend\\).*")) {
      return Claim.AMENDED;
    }
    List<String> reasons =
        entries.stream().filter(it -> it.commit.equals(commit)).map(Entry::reason).toList();
    // A branch that is made from its namesake on a remote takes over that one's work.
    if (reasons.stream()
        .anyMatch(
            it ->
                it.matches("(commit|rebase|cherry-pick|revert|am|pull)\\b.*")
                    || it.endsWith("/" + name))) {
      return Claim.MADE;
    }
    return tip.equals(commit) ? Claim.TIP : reasons.isEmpty() ? Claim.NONE : Claim.PASSED;
  }

  /**
   * Whether the ref has put another version in a commit's place. A reset does not count: that is
   * how a commit that was made on the base by mistake is left to its branch.
   */
  boolean replaced(String commit) {
    return left(commit, "(commit \\(amend\\)|rebase|pull.*\\(finish\\)).*|.*: forced-update");
  }

  /** Whether the ref has ever held this commit. */
  boolean hasSeen(Git git, String commit) throws IOException {
    if (git.commit(commit).isEmpty()) {
      return false;
    }
    List<String> command =
        new ArrayList<>(List.of("rev-list", "--max-count=1", commit, "--not", tip));
    entries.stream().map(Entry::commit).distinct().limit(1_000).forEach(command::add);
    return git.text(command.toArray(String[]::new)).isEmpty();
  }

  private boolean left(String commit, String reason) {
    return IntStream.range(1, entries.size())
        .anyMatch(
            i -> entries.get(i).commit.equals(commit) && entries.get(i - 1).reason.matches(reason));
  }
}
