package io.agentworkbench.templates.develop.internal.policy;

import io.agentworkbench.Judgement;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Start;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which paths a task may write, and which hold the user's own work. */
public final class Grants {
  /** An agent names the allowed paths, so it must not be able to name these. */
  private static final List<String> NEVER =
      List.of(".git", ProjectConfig.PATH, Texts.PROJECT_FOLDER);

  private static final Pattern UNUSABLE = Pattern.compile("^~?/|(^|/)\\.\\.(/|$)|\\{.*,.*}");

  private Grants() {}

  /** The patterns that a writer is held to. */
  public static List<String> writable(Contract contract) {
    if (!Needs.change(contract)) {
      return List.of();
    }
    List<String> scope = contract.scope().patterns();
    Stream<String> closed =
        Stream.concat(
            NEVER.stream(),
            Stream.concat(offLimits(contract), usersOwn(contract).stream())
                .filter(PathPatterns.of(scope)::contains));
    return Stream.concat(scope.stream(), closed.map(path -> "!" + PathPatterns.literal(path)))
        .toList();
  }

  /** Those of the paths that no permission would open to a writer. */
  public static List<String> neverWritable(Contract contract, List<String> paths) {
    PathPatterns closed =
        PathPatterns.of(
            Stream.concat(NEVER.stream(), offLimits(contract)).map(PathPatterns::literal).toList());
    return paths.stream().filter(closed::contains).toList();
  }

  private static Stream<String> offLimits(Contract contract) {
    return Stream.concat(
        contract.scope().start().stream().flatMap(start -> start.ignored().stream()),
        contract.screens().stream().map(screen -> screen.reference().replaceFirst("^\\./", "")));
  }

  /** The paths that hold the user's uncommitted work, and that the task must leave alone. */
  public static List<String> usersOwn(Contract contract) {
    Set<String> free = new HashSet<>(contract.scope().authorised());
    // What the checks left before any agent could influence them, such as a coverage report.
    contract.yardsticks().baseline().map(CheckRun::created).ifPresent(free::addAll);
    return contract.scope().start().map(Start::dirty).orElseGet(contract.setup()::dirty).stream()
        .filter(path -> !free.contains(path))
        .toList();
  }

  /** The user's files that the task has named, and that the user has not been asked about. */
  public static List<String> toAskFor(Contract contract) {
    Set<String> named = new HashSet<>();
    contract.scope().wanted().forEach(path -> named.add(path.replaceFirst("^\\./", "")));
    contract.scope().withheld().forEach(named::remove);
    named.removeAll(new HashSet<>(offered(contract)));
    return usersOwn(contract).stream().filter(named::contains).toList();
  }

  /** The user's files in the task's scope that the request itself authorises. */
  public static List<String> offered(Contract contract) {
    return usersOwn(contract).stream()
        .filter(PathPatterns.of(contract.request().mayChange())::contains)
        .filter(PathPatterns.of(contract.scope().patterns())::contains)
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
}
