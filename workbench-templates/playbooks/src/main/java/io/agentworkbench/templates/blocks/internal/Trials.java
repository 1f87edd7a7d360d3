package io.agentworkbench.templates.blocks.internal;

import com.google.common.hash.Hashing;
import io.agentworkbench.ActionContext;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.TestCase;
import io.agentworkbench.templates.blocks.internal.runners.TestWatch;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The runs of the checks that a change's evidence rests on. Each is made in a clean copy of its
 * own.
 */
public final class Trials {
  /** The action that calls {@link #change}. */
  public static final String CHANGE = "check-change";

  /**
   * What to check.
   *
   * @param base the tree that the change starts from
   * @param consented the test files that the user lets the change alter
   * @param excused the failures that the user lets stay
   */
  public record Order(
      List<String> commands,
      String base,
      Ownership ownership,
      List<String> consented,
      List<String> excused) {}

  /**
   * What came of it.
   *
   * @param flaky the commands that are green, and were red on the same tree earlier in the run
   * @param files the change's files that say what the checks expect
   * @param originals the checks on the new code, with those files as they were
   * @param oldCode the checks on the old code, with the new tests
   * @param order a digest of the order for which those two were made
   */
  public record Found(
      CheckRun run,
      List<String> flaky,
      TestFiles files,
      Optional<CheckRun> originals,
      Optional<CheckRun> oldCode,
      String order) {}

  private final Order order;
  private final ActionContext context;

  private Trials(Order order, ActionContext context) {
    this.order = order;
    this.context = context;
  }

  /** Checks the tree as it is, and leaves nothing in it. */
  static CheckRun start(List<String> commands, ActionContext context)
      throws IOException, InterruptedException {
    String tree = context.workspace().digest();
    if (commands.isEmpty()) {
      return new CheckRun(List.of(), tree, List.of(), List.of());
    }
    try (CleanCopy copy = context.cleanCopy()) {
      Optional<CheckRun> broken = prepare(copy, new Diff(tree, List.of()));
      return broken.isPresent() ? broken.get() : run(copy, commands, tree, context);
    }
  }

  public static Found change(Order order, ActionContext context)
      throws IOException, InterruptedException {
    return new Trials(order, context).change();
  }

  private Found change() throws IOException, InterruptedException {
    TestFiles none = new TestFiles(List.of(), List.of());
    if (order.commands.isEmpty()) {
      return new Found(
          start(List.of(), context), List.of(), none, Optional.empty(), Optional.empty(), "");
    }
    CheckRun run = current();
    if (order.ownership.strays(run).isEmpty() && !order.ownership.rewritten(run).isEmpty()) {
      // A formatter or generator among the checks leaves code that the others have not seen.
      run = current();
    }
    String tree = run.tree();
    List<Found> earlier =
        context.run().taskValues().stream()
            .filter(
                task ->
                    task.action().equals(CHANGE)
                        && task.value().at("/run/tree").asText().equals(tree))
            .map(task -> Shape.of(Found.class).fromJson(task.value()))
            .toList();
    List<String> flaky =
        run.results().stream()
            .filter(CheckRun.Result::passed)
            .map(CheckRun.Result::command)
            .filter(
                command ->
                    earlier.stream()
                        .anyMatch(
                            found ->
                                found
                                    .run
                                    .result(command)
                                    .filter(result -> !result.passed())
                                    .isPresent()))
            .toList();

    Diff diff = diff();
    TestFiles files = TestFiles.among(diff, order.commands, context.workspace().root());
    if (!Verdicts.onlyExcusedFail(run, order.excused)) {
      // It goes back to its author in any case.
      return new Found(run, flaky, files, Optional.empty(), Optional.empty(), "");
    }
    String key = Hashing.sha256().hashUnencodedChars(Shape.toJson(order).toString()).toString();
    Optional<Found> known = earlier.stream().filter(found -> found.order.equals(key)).findFirst();
    return known.isPresent()
        ? new Found(run, flaky, files, known.get().originals, known.get().oldCode, key)
        : new Found(run, flaky, files, originals(diff, files), oldCode(diff, files), key);
  }

  private CheckRun current() throws IOException, InterruptedException {
    try (CleanCopy copy = context.cleanCopy()) {
      Optional<CheckRun> broken = prepare(copy, diff());
      if (broken.isPresent()) {
        return broken.get();
      }
      String before = copy.digest();
      CheckRun run = run(copy, order.commands, before, context);
      if (order.ownership.strays(run).isEmpty()) {
        copy.carryBack(before, order.ownership.kept(run));
      }
      return new CheckRun(
          run.results(), context.workspace().digest(), run.created(), run.altered(), run.tests());
    }
  }

  private Optional<CheckRun> originals(Diff diff, TestFiles files)
      throws IOException, InterruptedException {
    TestFiles held = files.without(PathPatterns.of(order.consented));
    if (held.all().isEmpty()) {
      return Optional.empty();
    }
    try (CleanCopy copy = context.cleanCopy()) {
      // Before anything is installed, since that runs the package's scripts. Python's manifests
      // come afterwards: the new code needs the dependencies in them.
      List<String> manifests =
          held.runners().stream()
              .filter(path -> path.matches("(.*/)?(pyproject\\.toml|setup\\.(cfg|py))"))
              .toList();
      TestFiles others =
          held.without(PathPatterns.of(manifests.stream().map(PathPatterns::literal).toList()));
      if (!others.restoreIn(copy, order.base) && manifests.isEmpty()) {
        return Optional.empty();
      }
      return Optional.of(variant("the original tests on the new code", copy, diff, manifests));
    }
  }

  private Optional<CheckRun> oldCode(Diff diff, TestFiles files)
      throws IOException, InterruptedException {
    List<String> code =
        diff.paths().stream()
            .filter(
                path ->
                    !files.all().contains(path) && !TestFiles.decidesChecks(path, order.commands))
            .toList();
    if (code.isEmpty()
        || diff.only(files.tests()::contains).files().stream()
            .allMatch(file -> file.kind() == FileChange.Kind.DELETED)) {
      return Optional.empty();
    }
    try (CleanCopy copy = context.cleanCopy()) {
      return Optional.of(variant("the new tests on the old code", copy, diff, code));
    }
  }

  /** Installs what the change needs, puts these files back as they were, and runs the checks. */
  private CheckRun variant(String what, CleanCopy copy, Diff diff, List<String> reverted)
      throws IOException, InterruptedException {
    Optional<CheckRun> broken = prepare(copy, diff);
    if (broken.isPresent()) {
      return broken.get();
    }
    if (!reverted.isEmpty()) {
      copy.revert(order.base, reverted);
    }
    context.activity("Running " + what);
    return run(copy, order.commands, diff.tree(), context);
  }

  private Diff diff() {
    Workspace workspace = context.workspace();
    return order.ownership.own(new Diff(workspace.digest(), workspace.changesSince(order.base)));
  }

  /**
   * Gets the dependencies, or gives that failure as a red check, which the change may have caused.
   */
  private static Optional<CheckRun> prepare(CleanCopy copy, Diff change)
      throws IOException, InterruptedException {
    Optional<CommandResult> failed = copy.setUp().filter(result -> !result.succeeded());
    for (String line : Installs.after(copy.root(), change)) {
      if (failed.isEmpty()) {
        failed =
            Optional.of(copy.check(List.of("sh", "-c", line)))
                .filter(result -> !result.succeeded());
      }
    }
    return failed.map(
        result ->
            new CheckRun(
                List.of(CheckRunner.result(result.arguments().getLast(), result)),
                change.tree(),
                List.of(),
                List.of()));
  }

  private static CheckRun run(
      CleanCopy copy, List<String> commands, String tree, ActionContext context)
      throws IOException, InterruptedException {
    String before = copy.digest();
    List<CheckRun.Result> results = new ArrayList<>();
    Map<String, List<TestCase>> tests = new HashMap<>();
    for (String command : commands) {
      TestWatch watch = TestWatch.in(copy.root());
      CommandResult result =
          CheckRunner.announced(command, context, () -> copy.check(watch.command(command)));
      results.add(CheckRunner.result(command, result));
      watch.read(result).ifPresent(reported -> tests.put(command, reported));
    }
    List<FileChange> written = copy.changesSince(before);
    return new CheckRun(
        results, tree, CheckRunner.paths(written, true), CheckRunner.paths(written, false), tests);
  }
}
