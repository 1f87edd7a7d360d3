package io.agentworkbench.templates.blocks;

import io.agentworkbench.Judgement;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the engine found out about a change, with no writer active. No agent's word is in it.
 *
 * @param diff the change, as the checks left it
 * @param rewritten the change's files that the checks alter every time, so that none saw them last
 * @param strays files outside the change that running the checks alters
 * @param checksOptional whether the change may go without any check
 */
public record Evidence(
    CheckRun checks,
    TestEvidence tests,
    Diff diff,
    List<String> rewritten,
    List<String> strays,
    boolean checksOptional) {
  public Evidence {
    rewritten = List.copyOf(rewritten);
    strays = List.copyOf(strays);
  }

  /** For a diff that is only to be reviewed. */
  public static Evidence withoutChecks(Diff diff) {
    return new Evidence(
        new CheckRun(List.of(), diff.tree(), List.of(), List.of()),
        TestEvidence.NONE,
        diff,
        List.of(),
        List.of(),
        true);
  }

  /** A copy with only the part of the diff whose paths pass the test. */
  public Evidence only(Predicate<String> path) {
    return new Evidence(checks, tests, diff.only(path), rewritten, strays, checksOptional);
  }

  /**
   * A copy that goes by the checks alone, for a workflow that puts the doubts to a person itself.
   */
  public Evidence apartFromTests() {
    return with(checks, TestEvidence.NONE);
  }

  /** Whether there is a change, and the checks keep to it. */
  public boolean reviewable() {
    return !diff.files().isEmpty() && strays.isEmpty();
  }

  /**
   * For a gate: whether the checks are green on the very tree that the diff shows, with no doubt
   * left.
   */
  public Judgement judgement() {
    if (!strays.isEmpty()) {
      return Judgement.unchecked(
          "running the checks changes files that are no part of the change: "
              + String.join(", ", strays)
              + ". If they are build output, list them under outputPaths and start a new run");
    }
    if (checks.results().isEmpty() && checksOptional) {
      return Judgement.pass("there are no checks");
    }
    if (!checks.judgement().passed()) {
      return checks.judgement();
    }
    if (!rewritten.isEmpty()) {
      return Judgement.unchecked(
          "the checks change "
              + String.join(", ", rewritten)
              + " each time, so none has seen the final tree. List build output under outputPaths, and start a new run");
    }
    if (!checks.tree().equals(diff.tree())) {
      return Judgement.unchecked("the tree changed after the checks ran. Resume the run");
    }
    return tests.settled()
        ? Judgement.pass(tests.summary() + " (" + checks.judgement().evidence() + ")")
        : Judgement.unchecked(tests.summary());
  }

  Evidence with(CheckRun ruled, TestEvidence found) {
    return new Evidence(ruled, found, diff, rewritten, strays, checksOptional);
  }
}
