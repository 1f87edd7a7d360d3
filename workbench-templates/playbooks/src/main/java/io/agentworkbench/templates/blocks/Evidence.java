package io.agentworkbench.templates.blocks;

import io.agentworkbench.Judgement;
import java.util.List;

/**
 * What the engine found out about a change, with no writer active. No agent's word is in it.
 *
 * @param diff the change, as the checks left it
 * @param rewritten the change's files that the checks alter every time, so that none saw them last
 * @param strays files outside the change that running the checks has altered
 * @param checksOptional whether the change may go without any check
 */
public record Evidence(
    CheckRun checks,
    Diff diff,
    List<String> rewritten,
    List<String> strays,
    boolean checksOptional) {
  public Evidence {
    rewritten = List.copyOf(rewritten);
    strays = List.copyOf(strays);
  }

  /** Whether there is a change, and it can be told from what others did. */
  public boolean reviewable() {
    return !diff.files().isEmpty() && strays.isEmpty();
  }

  /** For a gate: whether the checks are green on the very tree that the diff shows. */
  public Judgement judgement() {
    if (!strays.isEmpty()) {
      return Judgement.unchecked(
          "running the checks changed files that are no part of the change: "
              + String.join(", ", strays)
              + ". Restore them or, if they are build output, list them under outputPaths and start a new run");
    }
    if (checks.results().isEmpty() && checksOptional) {
      return Judgement.pass("there are no checks");
    }
    if (!rewritten.isEmpty() && checks.failed().isEmpty()) {
      return Judgement.unchecked(
          "the checks change "
              + String.join(", ", rewritten)
              + " each time, so none has seen the final tree. List build output under outputPaths, and start a new run");
    }
    return checks.tree().equals(diff.tree())
        ? checks.judgement()
        : Judgement.unchecked("the tree changed after the checks ran. Resume the run");
  }
}
