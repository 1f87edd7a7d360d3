package io.agentworkbench.workspace;

import java.util.List;

/**
 * The result of merging a worktree. With conflicts nothing is applied and the worktree is kept.
 *
 * <p>The working tree may be dirty, and the index is left alone. These are conflicts:
 *
 * <ul>
 *   <li>both sides edited the same or adjacent lines, or the same binary file or link;
 *   <li>one side deleted or renamed a file that the other edited;
 *   <li>both added different files at one path, or a file where the other has a folder;
 *   <li>the worktree holds a nested repository that the workspace does not have at the same commit.
 * </ul>
 *
 * <p>Line endings alone are no conflict: if the user's file has CRLF and a fresh checkout has LF,
 * or the reverse, the merged file keeps the user's. A merge that a crash interrupted is finished
 * when the run resumes.
 */
public record Integration(Worktree worktree, List<String> applied, List<String> conflicts) {
  public Integration {
    applied = List.copyOf(applied);
    conflicts = List.copyOf(conflicts);
  }

  /** Whether there were no conflicts. */
  public boolean succeeded() {
    return conflicts.isEmpty();
  }
}
