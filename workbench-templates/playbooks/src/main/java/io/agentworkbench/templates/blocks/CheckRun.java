package io.agentworkbench.templates.blocks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.agentworkbench.Judgement;
import io.agentworkbench.templates.internal.text.Markup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the engine saw when it ran a project's checks.
 *
 * @param tree the workspace's digest afterwards
 * @param created files that the checks themselves left, and git does not ignore
 * @param altered files that the checks themselves changed or deleted
 * @param tests by command, for those whose runner reported its tests
 */
public record CheckRun(
    List<Result> results,
    String tree,
    List<String> created,
    List<String> altered,
    @JsonProperty(defaultValue = "{}") Map<String, List<TestCase>> tests) {
  private static final int GREEN_LINES = 12;

  public CheckRun {
    results = List.copyOf(results);
    created = List.copyOf(created);
    altered = List.copyOf(altered);
    tests = tests == null ? Map.of() : Map.copyOf(tests);
  }

  /** A run in which no test was counted. */
  public CheckRun(List<Result> results, String tree, List<String> created, List<String> altered) {
    this(results, tree, created, altered, Map.of());
  }

  /**
   * One command line, with the end of its output.
   *
   * @param ruling what counts in place of the exit code, as when that is 0 and no test ran
   */
  public record Result(
      String command,
      int exitCode,
      String output,
      @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Judgement> ruling) {
    /** One that goes by its exit code. */
    public Result(String command, int exitCode, String output) {
      this(command, exitCode, output, Optional.empty());
    }

    /** Whether it counts as green. */
    public boolean passed() {
      return ruling.map(Judgement::passed).orElse(exitCode == 0);
    }

    /** The command and what came of it, without its output. */
    public String describe() {
      return Markup.code(command)
          + " exited with "
          + exitCode
          + ruling.map(it -> ", but " + it.evidence()).orElse("");
    }
  }

  /**
   * Results as plain text, for a prompt. Of a green check only the end is kept. Empty if there are
   * none.
   */
  public static Optional<String> text(List<Result> results) {
    return results.stream().map(CheckRun::text).reduce((first, next) -> first + "\n\n" + next);
  }

  private static String text(Result result) {
    List<String> lines = result.output().stripTrailing().lines().toList();
    int cut = result.passed() ? Math.max(0, lines.size() - GREEN_LINES) : 0;
    return Stream.concat(
            Stream.of(result.describe() + (cut > 0 ? ". Its output ends:" : "")),
            lines.stream().skip(cut))
        .collect(joining("\n"));
  }

  /** The result of a command, if it ran. */
  public Optional<Result> result(String command) {
    return results.stream().filter(result -> result.command().equals(command)).findFirst();
  }

  /** The names of a command's tests that ended in one of these ways. */
  public List<String> tests(String command, TestCase.Status... ways) {
    return tests.getOrDefault(command, List.of()).stream()
        .filter(test -> List.of(ways).contains(test.status()))
        .map(TestCase::name)
        .toList();
  }

  /** A copy with other results. */
  public CheckRun withResults(List<Result> others) {
    return new CheckRun(others, tree, created, altered, tests);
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
    return results.stream().map(Result::describe).collect(joining("; "));
  }
}
