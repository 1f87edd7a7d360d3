package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Runs a project's checks, one after another, whatever an agent says about them. */
public final class CheckRunner {
  private static final int KEPT_CHARACTERS = 8_000;

  /** Colours and cursor moves, links and titles, and the choice of a character set. */
  private static final Pattern TERMINAL_CODES =
      Pattern.compile("\\e(?:\\[[0-?]*[ -/]*[@-~]|][^\\a\\e\\n]*(?:\\a|\\e\\\\)|\\([0-B])");

  public static final Action<List<String>, CheckRun> ACTION =
      Action.of(
          "run-checks", Shape.listOf(String.class), Shape.of(CheckRun.class), CheckRunner::execute);

  private CheckRunner() {}

  /** For an action that has more to do around the checks. */
  public static CheckRun execute(List<String> commands, ActionContext context)
      throws IOException, InterruptedException {
    Workspace workspace = context.workspace();
    String before = workspace.digest();
    List<CheckRun.Result> results = new ArrayList<>();
    for (String command : commands) {
      results.add(
          result(
              command,
              announced(command, context, () -> context.check(List.of("sh", "-c", command)))));
    }
    String after = workspace.digest();
    List<FileChange> written = after.equals(before) ? List.of() : workspace.changesSince(before);
    return new CheckRun(results, after, paths(written, true), paths(written, false));
  }

  /** One run of a program. */
  interface Start {
    CommandResult run() throws IOException, InterruptedException;
  }

  static CommandResult announced(String command, ActionContext context, Start start)
      throws IOException, InterruptedException {
    context.activity("$ " + command);
    CommandResult result = start.run();
    context.activity(result.succeeded() ? "passed" : "failed with exit code " + result.exitCode());
    return result;
  }

  static CheckRun.Result result(String command, CommandResult result) {
    return new CheckRun.Result(command, result.exitCode(), end(result.output()));
  }

  static List<String> paths(List<FileChange> changes, boolean added) {
    return changes.stream()
        .filter(change -> (change.kind() == FileChange.Kind.ADDED) == added)
        .map(FileChange::path)
        .toList();
  }

  private static String end(String output) {
    String plain = TERMINAL_CODES.matcher(output).replaceAll("");
    int cut = plain.codePointCount(0, plain.length()) - KEPT_CHARACTERS;
    return cut <= 0
        ? plain
        : "[earlier output left out]\n" + plain.substring(plain.offsetByCodePoints(0, cut));
  }
}
