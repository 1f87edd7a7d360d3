package io.agentworkbench.templates.blocks;

import io.agentworkbench.Judgement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What every reviewer's answer holds. A workflow that needs no more uses {@link ReviewAnswer}. */
public interface Reviewed {
  /** The changed files that the reviewer says it has read. */
  List<String> filesReviewed();

  /** All that it found, advice included. */
  List<Finding> findings();

  /** The findings that must be mended. */
  default List<Finding> blockers() {
    return Finding.blocking(findings());
  }

  /** The files of the diff that the reviewer did not name as read. */
  default List<String> uncovered(Diff diff) {
    Set<String> read = new HashSet<>();
    filesReviewed().forEach(path -> read.add(path.replaceFirst("^\\./", "")));
    return diff.paths().stream().filter(path -> !read.contains(path)).toList();
  }

  /** Whether the review is of the whole diff. */
  default Judgement coverage(Diff diff) {
    List<String> uncovered = uncovered(diff);
    return uncovered.isEmpty()
        ? Judgement.pass("every changed file was reviewed")
        : Judgement.unchecked(
            "The review leaves changed files uncovered: "
                + String.join(", ", uncovered)
                + ". Each must be read, and listed in filesReviewed.");
  }
}
