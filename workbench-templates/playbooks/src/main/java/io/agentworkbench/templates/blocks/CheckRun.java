package io.agentworkbench.templates.blocks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.internal.text.Markup;
import java.util.List;

/**
 * What the engine saw when it ran a project's checks.
 *
 * @param tree the workspace's digest afterwards
 * @param created files that the checks themselves left, and git does not ignore
 * @param altered files that the checks themselves changed or deleted
 */
public record CheckRun(
    List<Result> results, String tree, List<String> created, List<String> altered) {
  public CheckRun {
    results = List.copyOf(results);
    created = List.copyOf(created);
    altered = List.copyOf(altered);
  }

  /** One command line, with the end of its output. */
  public record Result(String command, int exitCode, String output) {
    /** Whether it exited with 0. */
    public boolean passed() {
      return exitCode == 0;
    }
  }

  /** The checks that are red. */
  public List<Result> failed() {
    return results.stream().filter(result -> !result.passed()).toList();
  }

  /** For a gate. Without any check there is nothing to go by, which is not a pass. */
  public Judgement judgement() {
    if (results.isEmpty()) {
      return Judgement.unchecked("no check was run");
    }
    return failed().isEmpty()
        ? Judgement.pass(describe(results))
        : Judgement.fail(describe(failed()));
  }

  private static String describe(List<Result> results) {
    return results.stream()
        .map(result -> Markup.code(result.command()) + " exited with " + result.exitCode())
        .collect(joining("; "));
  }
}
