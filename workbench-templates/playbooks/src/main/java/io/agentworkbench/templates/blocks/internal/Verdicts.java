package io.agentworkbench.templates.blocks.internal;

import static io.agentworkbench.templates.blocks.TestCase.Status.FAILED;
import static io.agentworkbench.templates.blocks.TestCase.Status.PASSED;
import static io.agentworkbench.templates.blocks.TestCase.Status.SKIPPED;
import static java.util.function.Predicate.not;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import io.agentworkbench.Judgement;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.TestEvidence;
import io.agentworkbench.templates.blocks.TestEvidence.Doubt;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.workspace.FileChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the runs of the checks come to, by comparing their tests name by name.
 *
 * @param bugFix whether a test must show the change
 */
public record Verdicts(
    Trials.Order order,
    Trials.Found found,
    Optional<CheckRun> baseline,
    Diff diff,
    boolean bugFix) {
  /** Rust keeps tests in the files that they test, where no original can be put back. */
  private static final Pattern INLINE_EXPECTATION =
      Pattern.compile("(?m)^-\\s*assert(_eq|_ne|_matches)?!|^\\+\\s*#\\[should_panic");

  private static final Pattern LOW_COVERAGE =
      Pattern.compile(
          "(?i)coverage.*(threshold|not (been )?(met|reached)|fail.under)|rule violated for");

  /** What is red in a run: each failed test or, where a red check names none, its command. */
  public static List<String> failures(CheckRun run) {
    return run.failed().stream()
        .flatMap(result -> failures(run, result.command()).stream())
        .distinct()
        .toList();
  }

  public static List<String> failures(CheckRun run, String command) {
    List<String> named = run.tests(command, FAILED);
    return named.isEmpty() ? List.of(command) : named;
  }

  static boolean onlyExcusedFail(CheckRun run, List<String> excused) {
    return Set.copyOf(excused).containsAll(failures(run));
  }

  /** The checks, each with a ruling where its exit code does not tell the truth. */
  public CheckRun ruled() {
    CheckRun run = found.run();
    List<CheckRun.Result> results =
        new ArrayList<>(
            run.results().stream().map(result -> ruled(result, ruling(result))).toList());
    if (lacksItsTest() && added().isEmpty() && results.stream().allMatch(CheckRun.Result::passed)) {
      results.set(
          0,
          ruled(
              results.getFirst(),
              Optional.of(
                  Judgement.fail("no test fails without this fix. Add one that shows the bug"))));
    }
    return run.withResults(results);
  }

  public static CheckRun.Result ruled(CheckRun.Result result, Optional<Judgement> ruling) {
    return new CheckRun.Result(result.command(), result.exitCode(), result.output(), ruling);
  }

  public TestEvidence tests() {
    CheckRun run = found.run();
    List<Doubt> doubts = new ArrayList<>();
    // In a dry run, a placeholder has results even where there is no command.
    if (!order.commands().isEmpty() && ruled().judgement().passed()) {
      for (String command : order.commands()) {
        lost(command).forEach(text -> doubts.add(new Doubt(Doubt.Kind.LOST_TEST, command, text)));
        changedExpectations(command)
            .forEach(text -> doubts.add(new Doubt(Doubt.Kind.CHANGED_EXPECTATION, command, text)));
      }
      found
          .flaky()
          .forEach(
              command ->
                  doubts.add(
                      new Doubt(
                          Doubt.Kind.FLAKY,
                          command,
                          Markup.code(command) + " is flaky: it was red on this very tree")));
      doubts.addAll(ofFiles(order.commands().getFirst()));
    }
    return new TestEvidence(
        !run.tests().isEmpty(),
        each(command -> run.tests(command, PASSED)).size(),
        added(),
        showing(),
        failures(run).stream().filter(order.excused()::contains).toList(),
        doubts,
        Optional.empty());
  }

  private Optional<Judgement> ruling(CheckRun.Result result) {
    CheckRun run = found.run();
    String command = result.command();
    if (result.exitCode() != 0) {
      return order.excused().containsAll(failures(run, command))
          ? Optional.of(Judgement.pass("only what was red before is still red"))
          : Optional.empty();
    }
    Set<String> overlooked =
        baseline
            .filter(before -> before.result(command).filter(CheckRun.Result::passed).isPresent())
            .map(before -> Set.copyOf(before.tests(command, FAILED)))
            .orElse(Set.of());
    List<String> failed =
        run.tests(command, FAILED).stream()
            .filter(name -> !overlooked.contains(name) && !order.excused().contains(name))
            .toList();
    if (!failed.isEmpty()) {
      return Optional.of(Judgement.fail("its runner reports failed tests: " + Listing.of(failed)));
    }
    return run.tests().containsKey(command) && run.tests(command, PASSED).isEmpty()
        ? Optional.of(Judgement.fail("it ran no test"))
        : Optional.empty();
  }

  /** The tests that ran before. The originals tell that too, where the start was not checked. */
  private Multiset<String> ranBefore(String command) {
    return baseline
        .filter(before -> before.tests().containsKey(command))
        .or(found::originals)
        .map(before -> LinkedHashMultiset.create(before.tests(command, PASSED, FAILED)))
        .orElseGet(LinkedHashMultiset::create);
  }

  private Stream<String> lost(String command) {
    Multiset<String> lost = ranBefore(command);
    found.run().tests(command, PASSED, FAILED).forEach(lost::remove);
    Set<String> skipped = Set.copyOf(found.run().tests(command, SKIPPED));
    return lost.elementSet().stream()
        .filter(name -> skipped.contains(name) || !hasOpened(name, command))
        .filter(not(this::consented))
        .map(
            name ->
                Markup.code(name)
                    + (skipped.contains(name) ? " is now skipped" : " no longer runs"));
  }

  /**
   * Whether tests now run in place of this name. A file or class that cannot be loaded is reported
   * as one failed test, and a test that gains cases or subtests is reported as those.
   */
  private boolean hasOpened(String name, String command) {
    Multiset<String> before = ranBefore(command);
    List<String> fresh =
        found.run().tests(command, PASSED, FAILED).stream().filter(not(before::remove)).toList();
    // node:test names a file that it cannot load, and does not say which file a test is in.
    boolean nodeFile =
        name.matches("\\S+\\.[cm]?[jt]s")
            && diff.only(name::equals).files().stream()
                .noneMatch(file -> file.kind() == FileChange.Kind.DELETED);
    return fresh.stream()
        .anyMatch(
            test ->
                nodeFile
                    || Stream.of("#", " > ", ".", "[")
                        .anyMatch(mark -> test.startsWith(name + mark)));
  }

  /** Runners do not say which file a test is in, so this goes by its name. */
  private boolean consented(String test) {
    // The last part of "Suite#name(int)", "file > name" or "module.Class.name", but not of a path.
    String own =
        test.replaceFirst("[(\\[].*", "").replaceFirst(".*(::|#| > )|^[\\w.]+\\.", "").strip();
    Pattern word = Pattern.compile("(?<![\\w/])" + Pattern.quote(own) + "(?!\\w)");
    return diff.only(PathPatterns.of(order.consented())::contains).files().stream()
        .anyMatch(
            file ->
                test.contains(file.path())
                    || isOwner(file.path(), test)
                    || (!own.isEmpty() && word.matcher(file.patch()).find()));
  }

  /** Whether the file is the class or module in "a.b.Suite#name", whose name may be generated. */
  private static boolean isOwner(String path, String test) {
    String module = "." + path.replaceFirst("\\.\\w+$", "").replace('/', '.');
    return test.contains("#") && module.endsWith("." + test.substring(0, test.indexOf('#')));
  }

  private Stream<String> changedExpectations(String command) {
    if (found.originals().isEmpty()) {
      return Stream.empty();
    }
    CheckRun originals = found.originals().get();
    List<String> failing =
        originals.tests(command, FAILED).stream()
            .filter(not(Set.copyOf(found.run().tests(command, FAILED))::contains))
            .toList();
    if (!failing.isEmpty()) {
      return failing.stream()
          .distinct()
          .map(name -> Markup.code(name) + " fails as it was written before");
    }
    boolean turned =
        originals.result(command).filter(CheckRun.Result::passed).isEmpty()
            && found.run().result(command).filter(CheckRun.Result::passed).isPresent();
    // Without the new tests there may be none at all, or too few for a coverage limit.
    boolean explained =
        originals.tests().containsKey(command)
            && originals.tests(command, FAILED).isEmpty()
            && (originals.tests(command, PASSED).isEmpty()
                ? ranBefore(command).isEmpty()
                : found.files().runners().isEmpty()
                    && originals
                        .result(command)
                        .filter(result -> LOW_COVERAGE.matcher(result.output()).find())
                        .isPresent());
    if (turned && !explained) {
      return Stream.of(
          Markup.code(command) + " fails with the original " + Listing.of(found.files().all()));
    }
    // The new code may end an original test's process before that can fail.
    Set<String> ranThere = Set.copyOf(originals.tests(command, PASSED, FAILED));
    return ranBefore(command).elementSet().stream()
        .filter(Set.copyOf(found.run().tests(command, PASSED))::contains)
        .filter(not(ranThere::contains))
        .map(name -> Markup.code(name) + " does not run as it was written before");
  }

  /** What no runner's report would show. */
  private List<Doubt> ofFiles(String command) {
    List<Doubt> doubts = new ArrayList<>();
    for (FileChange file : diff.only(not(PathPatterns.of(order.consented())::contains)).files()) {
      if (file.kind() == FileChange.Kind.DELETED
          && found.run().tests().isEmpty()
          && TestFiles.isTest(file.path())) {
        doubts.add(
            new Doubt(Doubt.Kind.LOST_TEST, command, Markup.code(file.path()) + " is deleted"));
      } else if (file.path().endsWith(".rs")
          && !TestFiles.isTest(file.path())
          && file.kind() == FileChange.Kind.MODIFIED
          && INLINE_EXPECTATION.matcher(file.patch()).find()) {
        doubts.add(
            new Doubt(
                Doubt.Kind.CHANGED_EXPECTATION,
                command,
                "an assertion in " + Markup.code(file.path()) + " has changed"));
      }
    }
    if (lacksItsTest()) {
      doubts.add(
          new Doubt(
              Doubt.Kind.UNPROVEN_FIX,
              command,
              "the new tests "
                  + (found.oldCode().isPresent() ? "pass" : "could not be run")
                  + " without the fix"));
    }
    return doubts;
  }

  private boolean lacksItsTest() {
    return bugFix
        && !diff.files().isEmpty()
        && showing().orElse(List.of()).isEmpty()
        && !found.run().results().isEmpty();
  }

  private List<String> added() {
    return each(
        command -> {
          Multiset<String> before = ranBefore(command);
          boolean comparable =
              !before.isEmpty()
                  || baseline.filter(run -> run.tests().containsKey(command)).isPresent();
          return comparable
              ? found.run().tests(command, PASSED).stream().filter(not(before::remove)).toList()
              : List.of();
        });
  }

  private Optional<List<String>> showing() {
    List<String> names =
        each(
            command ->
                Stream.concat(baseline.stream(), found.oldCode().stream())
                    .flatMap(without -> showing(without, command))
                    .distinct()
                    .toList());
    return names.isEmpty() && found.oldCode().isEmpty() ? Optional.empty() : Optional.of(names);
  }

  private Stream<String> showing(CheckRun without, String command) {
    if (without.result(command).filter(not(CheckRun.Result::passed)).isEmpty()) {
      return Stream.empty();
    }
    Set<String> passing = Set.copyOf(found.run().tests(command, PASSED));
    Set<String> passingThere = Set.copyOf(without.tests(command, PASSED));
    // A new test that cannot even be built or loaded there fails without the change, too.
    Stream<String> unbuilt =
        found.oldCode().filter(without::equals).isPresent()
            ? added().stream().filter(not(passingThere::contains))
            : Stream.empty();
    List<String> named =
        Stream.concat(without.tests(command, FAILED).stream(), unbuilt)
            .filter(passing::contains)
            .toList();
    boolean mended =
        found.run().result(command).filter(CheckRun.Result::passed).isPresent()
            && (!without.tests(command, FAILED).isEmpty() || !without.tests().containsKey(command));
    return named.isEmpty() && mended ? Stream.of(command) : named.stream();
  }

  private List<String> each(Function<String, List<String>> names) {
    return order.commands().stream().flatMap(command -> names.apply(command).stream()).toList();
  }
}
