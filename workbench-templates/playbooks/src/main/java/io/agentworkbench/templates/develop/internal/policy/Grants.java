package io.agentworkbench.templates.develop.internal.policy;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Diff;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.develop.internal.state.Evidence;
import io.agentworkbench.templates.develop.internal.state.Start;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.workspace.PathPatterns;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which paths a task may write, and which changes are its own. */
public final class Grants {
  /** An agent names the allowed paths, so it must not be able to name these. */
  private static final List<String> NEVER =
      List.of(".git", ProjectConfig.PATH, Texts.PROJECT_FOLDER);

  private static final Pattern UNUSABLE = Pattern.compile("^~?/|(^|/)\\.\\.(/|$)|\\{.*,.*}");

  private Grants() {}

  /** What the task is about, before anything is taken out. */
  public static List<String> scope(Task task) {
    return task.wantedPaths().isEmpty() ? List.of("**") : task.wantedPaths();
  }

  /** The patterns that a writer is held to. */
  public static List<String> writable(Task task) {
    PathPatterns scope = PathPatterns.of(scope(task));
    Stream<String> excluded =
        Stream.concat(usersOwn(task).stream(), offLimits(task)).filter(scope::contains);
    return Stream.of(
            scope(task).stream(),
            byProducts(task).stream().map(PathPatterns::literal),
            Stream.concat(NEVER.stream(), excluded).map(path -> "!" + PathPatterns.literal(path)))
        .flatMap(patterns -> patterns)
        .toList();
  }

  /** Those of the paths that no permission would open to a writer. */
  public static List<String> neverWritable(Task task, List<String> paths) {
    PathPatterns closed =
        PathPatterns.of(
            Stream.concat(NEVER.stream(), offLimits(task)).map(PathPatterns::literal).toList());
    return paths.stream().filter(closed::contains).toList();
  }

  private static Stream<String> offLimits(Task task) {
    return Stream.concat(
        task.start().stream().flatMap(start -> start.ignored().stream()),
        task.screens().stream().map(screen -> screen.reference().replaceFirst("^\\./", "")));
  }

  /** The paths that hold the user's uncommitted work, and that the task must leave alone. */
  public static List<String> usersOwn(Task task) {
    Set<String> free = new HashSet<>(task.authorised());
    free.addAll(byProducts(task));
    return task.start().map(Start::dirty).orElseGet(task.setup()::dirty).stream()
        .filter(path -> !free.contains(path))
        .toList();
  }

  /** The user's files that the task has named, and that the user has not been asked about. */
  public static List<String> toAskFor(Task task) {
    Set<String> named = new HashSet<>();
    task.wantedPaths().forEach(path -> named.add(path.replaceFirst("^\\./", "")));
    task.withheld().forEach(named::remove);
    named.removeAll(new HashSet<>(offered(task)));
    return usersOwn(task).stream().filter(named::contains).toList();
  }

  /** The user's files in the task's scope that the request itself authorises. */
  public static List<String> offered(Task task) {
    return usersOwn(task).stream()
        .filter(PathPatterns.of(task.request().mayChange())::contains)
        .filter(PathPatterns.of(scope(task))::contains)
        .toList();
  }

  /**
   * Sorts out what changed since the start. The engine has held every agent to its grant, so a
   * change to one of the user's files or to the configuration is the user's, unless the checks,
   * which agents can edit, made it.
   */
  public static Evidence attribute(Task task, CheckRun checks, Diff all) {
    Set<String> users = new HashSet<>(usersOwn(task));
    Set<String> foreign = new HashSet<>(byProducts(task));
    foreign.addAll(users);
    PathPatterns writable = PathPatterns.of(Needs.change(task) ? writable(task) : List.of());
    PathPatterns never = PathPatterns.of(NEVER);
    List<String> unattributed =
        Stream.concat(
                checks.altered().stream().filter(path -> !writable.contains(path)),
                checks.created().stream()
                    .filter(path -> users.contains(path) || never.contains(path)))
            .toList();
    return new Evidence(
        checks, all.only(path -> !foreign.contains(path) && !never.contains(path)), unattributed);
  }

  /** The files that the latest run of the checks changed, other than its usual by-products. */
  public static List<String> rewritten(Task task) {
    Set<String> usual = new HashSet<>(byProducts(task));
    return task.evidence().orElseThrow().checks().altered().stream()
        .filter(path -> !usual.contains(path))
        .toList();
  }

  /**
   * Sends back paths that cover nothing, which would otherwise show only as a breach after the work
   * is paid for.
   */
  public static Judgement usable(List<String> patterns) {
    List<String> unusable = patterns.stream().filter(UNUSABLE.asPredicate()).toList();
    return unusable.isEmpty()
        ? Judgement.pass("")
        : Judgement.fail(
            "These paths cannot be used: "
                + String.join(", ", unusable)
                + ". Give each from the repository's root, without '..'. The only wildcards are *, ** and ?.");
  }

  /**
   * Files that the checks left before any agent could influence them, such as a coverage report.
   */
  public static List<String> byProducts(Task task) {
    return task.start()
        .map(Start::byProducts)
        .or(() -> task.baselineChecks().map(CheckRun::created))
        .orElse(List.of());
  }
}
