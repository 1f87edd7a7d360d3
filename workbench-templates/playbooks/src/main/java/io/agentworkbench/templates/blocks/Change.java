package io.agentworkbench.templates.blocks;

import static java.util.function.Predicate.not;

import io.agentworkbench.Action;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that differs from the tree at a starting point, commits included, and the checks that it is
 * held to. However far back a resume goes, what agents have written stays part of it. Immutable.
 */
public final class Change {
  /** What decides how work is judged, which the judged must not change. */
  private static final List<String> SETTINGS = List.of(ProjectConfig.PATH, Texts.PROJECT_FOLDER);

  private static final Action<String, String> MARK =
      Action.of(
          Beginning.MARK,
          String.class,
          String.class,
          (unused, context) -> Beginning.beside(context).mark());
  private static final Action<String, Diff> DIFF =
      Action.of(
          "diff",
          String.class,
          Diff.class,
          (tree, context) ->
              new Diff(context.workspace().digest(), context.workspace().changesSince(tree)));

  private final Ref<String> tree;
  private final Checks checks;
  private final Ref<Optional<CheckRun>> baseline;
  private final Ref<List<String>> patterns;
  private final Ref<List<String>> foreign;

  private Change(
      Ref<String> tree,
      Checks checks,
      Ref<Optional<CheckRun>> baseline,
      Ref<List<String>> patterns,
      Ref<List<String>> foreign) {
    this.tree = tree;
    this.checks = checks;
    this.baseline = baseline;
    this.patterns = patterns;
    this.foreign = foreign;
  }

  /**
   * Runs the checks once, and starts a change from the tree that they leave. Its steps are
   * "baseline" and "start", so a second change needs a {@link Flow#group} of its own.
   */
  public static Change begin(Flow flow, Checks checks) {
    return begin(flow, checks, checks.baseline(flow));
  }

  /**
   * The same after {@link Checks#baseline} in this scope, for a workflow with steps between the
   * two. What a person mends until now, as for a gate on that baseline, is no part of the change.
   */
  public static Change begin(Flow flow, Checks checks, Ref<CheckRun> before) {
    return since(flow.task("start", MARK, Ref.of("")).repeatable(), checks)
        .withBaseline(before.map(Optional::of));
  }

  /** A change from a {@link Workspace#digest} that a step of your own has taken. */
  public static Change since(Ref<String> tree, Checks checks) {
    return new Change(
        tree, checks, Ref.of(Optional.empty()), Ref.of(List.of("**")), Ref.of(List.of()));
  }

  /**
   * A copy that knows how the checks stood at the start. Files that they left then are no part of
   * it.
   */
  public Change withBaseline(Ref<Optional<CheckRun>> before) {
    return new Change(tree, checks, before, patterns, foreign);
  }

  /**
   * A copy whose authors may write only these {@linkplain io.agentworkbench.AgentStep patterns}; by
   * default all files.
   */
  public Change within(Ref<List<String>> allowed) {
    return new Change(tree, checks, baseline, allowed, foreign);
  }

  /**
   * A copy in which these files are someone else's: no author may write them, and the diff leaves
   * them out.
   */
  public Change without(Ref<List<String>> paths) {
    return new Change(tree, checks, baseline, patterns, paths);
  }

  /** A copy whose authors may write these files, whoever else's they are. */
  Change opening(Ref<List<String>> paths) {
    Ref<List<String>> literals = paths.map(all -> all.stream().map(PathPatterns::literal).toList());
    return within(
            patterns.zip(
                literals,
                (allowed, more) ->
                    Stream.concat(
                            allowed.stream()
                                .filter(
                                    it -> !(it.startsWith("!") && more.contains(it.substring(1)))),
                            more.stream())
                        .toList()))
        .without(
            foreign.zip(
                paths, (others, own) -> others.stream().filter(not(own::contains)).toList()));
  }

  /** The checks that it is held to. */
  public Checks checks() {
    return checks;
  }

  /** How the checks stood at the start, if they ran. */
  public Ref<Optional<CheckRun>> baseline() {
    return baseline;
  }

  /**
   * Lets an agent write the change and run its checks. Workbench's own settings stay closed to it.
   */
  public <T> AgentStep<T> author(AgentStep<T> agent) {
    return agent.mayWrite(bounds().map(Bounds::writable)).mayRun(checks.commands());
  }

  /** The change as it is now. On resume it is taken again if someone has edited the tree. */
  public Ref<Diff> diff(Flow flow, String id) {
    return flow.task(id, DIFF, tree).check().zip(bounds(), (all, bounds) -> bounds.own(all));
  }

  /** The change at a moment that will not come back, such as when one of several authors ends. */
  public Ref<Diff> diffOnce(Flow flow, String id) {
    return flow.task(id, DIFF, tree).repeatable().zip(bounds(), (all, bounds) -> bounds.own(all));
  }

  /** Runs the checks and takes the diff, in the steps "checks", "rewritten" and "diff". */
  public Ref<Evidence> measure(Flow flow) {
    Ref<Bounds> bounds = bounds();
    Ref<CheckRun> first = checks.run(flow, "checks");
    // A formatter or generator among the checks leaves code that the others have not seen. After a
    // stray write there is no second run, which would find the damage done and report none.
    Ref<Boolean> rewrote =
        first.zip(bounds, (run, it) -> it.strays(run).isEmpty() && !it.rewritten(run).isEmpty());
    Ref<CheckRun> last =
        flow.<CheckRun>when("rewritten", rewrote, again -> checks.run(again, "checks"))
            .zip(first, Optional::orElse);
    Ref<Diff> diff = diff(flow, "diff");
    Ref<Boolean> optional = checks.isOptional();
    return Ref.combine(
        v -> v.get(bounds).evidence(v.get(last), v.get(diff), v.get(optional)),
        bounds,
        last,
        diff,
        optional);
  }

  private Ref<Bounds> bounds() {
    return patterns.zip(
        foreign,
        baseline,
        (allowed, others, before) ->
            new Bounds(
                allowed, Set.copyOf(others), before.map(CheckRun::created).orElse(List.of())));
  }

  /**
   * Whose each path is.
   *
   * @param byProducts what the checks left before any agent could influence them, such as a
   *     coverage report
   */
  private record Bounds(List<String> patterns, Set<String> foreign, List<String> byProducts) {
    private static final PathPatterns CLOSED = PathPatterns.of(SETTINGS);

    List<String> writable() {
      Stream<String> closed =
          Stream.concat(
              SETTINGS.stream(),
              foreign.stream()
                  .filter(PathPatterns.of(patterns)::contains)
                  .filter(not(byProducts::contains))
                  .sorted());
      return Stream.of(
              patterns.stream(),
              byProducts.stream().map(PathPatterns::literal),
              closed.map(path -> "!" + PathPatterns.literal(path)))
          .flatMap(each -> each)
          .distinct()
          .toList();
    }

    /**
     * Authors are held to their grants, so what has changed in a closed file is a person's edit.
     */
    Diff own(Diff all) {
      return all.only(path -> !closed(path) && !byProducts.contains(path));
    }

    List<String> rewritten(CheckRun run) {
      return run.altered().stream().filter(not(byProducts::contains)).toList();
    }

    /**
     * An author can edit what the checks run, and through them reach files that it may not touch.
     */
    List<String> strays(CheckRun run) {
      PathPatterns writable = PathPatterns.of(writable());
      return Stream.concat(run.altered().stream(), run.created().stream().filter(this::closed))
          .filter(not(writable::contains))
          .toList();
    }

    Evidence evidence(CheckRun run, Diff diff, boolean checksOptional) {
      return new Evidence(run, diff, rewritten(run), strays(run), checksOptional);
    }

    private boolean closed(String path) {
      return foreign.contains(path) || CLOSED.contains(path);
    }
  }
}
