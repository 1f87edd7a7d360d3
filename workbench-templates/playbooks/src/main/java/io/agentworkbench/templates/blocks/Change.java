package io.agentworkbench.templates.blocks;

import static java.util.function.Predicate.not;

import com.google.common.collect.ImmutableSortedSet;
import io.agentworkbench.Action;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.blocks.internal.Ownership;
import io.agentworkbench.templates.blocks.internal.Trials;
import io.agentworkbench.templates.blocks.internal.Verdicts;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * All that differs from the tree at a starting point, commits included, and the checks that it is
 * held to. However far back a resume goes, what agents have written stays part of it. Immutable.
 */
public final class Change {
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
  private static final Action<Trials.Order, Trials.Found> TRY =
      Action.of(Trials.CHANGE, Trials.Order.class, Trials.Found.class, Trials::change);

  /**
   * The checks run on the change, again if they rewrite it, on its original tests, and on the old
   * code.
   */
  private static final int MOST_RUNS = 4;

  private final Ref<String> tree;
  private final Checks checks;
  private final Ref<Terms> terms;
  private final boolean asks;
  private final Ref<List<TestEvidence.Doubt>> earlier;

  private record Terms(
      Optional<CheckRun> baseline,
      List<String> patterns,
      List<String> foreign,
      List<String> excused,
      boolean bugFix) {
    Ownership ownership() {
      return new Ownership(
          patterns,
          ImmutableSortedSet.copyOf(foreign),
          baseline.map(CheckRun::created).orElse(List.of()));
    }
  }

  private Change(
      Ref<String> tree,
      Checks checks,
      Ref<Terms> terms,
      boolean asks,
      Ref<List<TestEvidence.Doubt>> earlier) {
    this.asks = asks;
    this.earlier = earlier;
    this.tree = tree;
    this.checks = checks;
    this.terms = terms;
  }

  /**
   * Runs the checks once, and starts a change from the tree as it is. Its steps are "baseline" and
   * "start", so a second change needs a {@link Flow#group} of its own.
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

  /**
   * A change from a {@link io.agentworkbench.workspace.Workspace#digest} that a step of your own
   * has taken.
   */
  public static Change since(Ref<String> tree, Checks checks) {
    return new Change(
        tree,
        checks,
        Ref.of(new Terms(Optional.empty(), List.of("**"), List.of(), List.of(), false)),
        true,
        Ref.of(List.of()));
  }

  /**
   * A copy that knows how the checks stood at the start. Files that they made then are no part of
   * it.
   */
  public Change withBaseline(Ref<Optional<CheckRun>> before) {
    return with(
        before, (it, run) -> new Terms(run, it.patterns, it.foreign, it.excused, it.bugFix));
  }

  /**
   * A copy whose authors may write only these {@linkplain io.agentworkbench.AgentStep patterns}; by
   * default all files.
   */
  public Change within(Ref<List<String>> allowed) {
    return with(
        allowed,
        (it, patterns) -> new Terms(it.baseline, patterns, it.foreign, it.excused, it.bugFix));
  }

  /**
   * A copy in which these files are someone else's: no author may write them, and the diff leaves
   * them out.
   */
  public Change without(Ref<List<String>> paths) {
    return with(
        paths,
        (it, foreign) -> new Terms(it.baseline, it.patterns, foreign, it.excused, it.bugFix));
  }

  /** A copy that passes while these still fail. They come from {@link RedBaseline#settle}. */
  public Change excusing(Ref<List<String>> failures) {
    return with(
        failures,
        (it, excused) -> new Terms(it.baseline, it.patterns, it.foreign, excused, it.bugFix));
  }

  /** A copy that, where the condition holds, needs a test that fails without it. */
  public Change fixingABug(Ref<Boolean> condition) {
    return with(
        condition,
        (it, bugFix) -> new Terms(it.baseline, it.patterns, it.foreign, it.excused, bugFix));
  }

  /**
   * A copy whose {@link #measure} asks nobody. The doubts stay open in its evidence, which does not
   * pass with them.
   */
  public Change leavingDoubts() {
    return new Change(tree, checks, terms, false, earlier);
  }

  /** A copy that, once its checks are green, also has these doubts, which its parts have left. */
  public Change withDoubts(Ref<List<TestEvidence.Doubt>> left) {
    return new Change(tree, checks, terms, asks, left);
  }

  /** A copy whose authors may write these files, whoever else's they are. */
  Change opening(Ref<List<String>> paths) {
    Ref<List<String>> literals = paths.map(all -> all.stream().map(PathPatterns::literal).toList());
    return within(
            terms
                .map(Terms::patterns)
                .zip(
                    literals,
                    (allowed, more) ->
                        Stream.concat(
                                allowed.stream()
                                    .filter(
                                        it ->
                                            !(it.startsWith("!")
                                                && more.contains(it.substring(1)))),
                                more.stream())
                            .toList()))
        .without(
            terms
                .map(Terms::foreign)
                .zip(paths, (others, own) -> others.stream().filter(not(own::contains)).toList()));
  }

  /** The checks that it is held to. */
  public Checks checks() {
    return checks;
  }

  /** How the checks stood at the start, if they ran. */
  public Ref<Optional<CheckRun>> baseline() {
    return terms.map(Terms::baseline);
  }

  /**
   * Lets an agent write the change and run its checks. Workbench's own settings stay closed to it.
   */
  public <T> AgentStep<T> author(AgentStep<T> agent) {
    return agent.mayWrite(terms.map(it -> it.ownership().writable())).mayRun(checks.commands());
  }

  /** The change as it is now. On resume it is taken again if someone has edited the tree. */
  public Ref<Diff> diff(Flow flow, String id) {
    return flow.task(id, DIFF, tree).check().zip(terms, (all, it) -> it.ownership().own(all));
  }

  /** The change at a moment that will not come back, such as when one of several authors ends. */
  public Ref<Diff> diffOnce(Flow flow, String id) {
    return flow.task(id, DIFF, tree).repeatable().zip(terms, (all, it) -> it.ownership().own(all));
  }

  /**
   * Runs the checks in a clean copy and takes the diff, in the steps "checks" and "diff". If a test
   * is lost, or passes only as the change has rewritten it, the run waits at the approval
   * "test-changes".
   */
  public Ref<Evidence> measure(Flow flow) {
    Ref<List<String>> commands = checks.commands();
    Ref<List<String>> consented = checks.consented();
    Ref<Trials.Order> order =
        Ref.combine(
            v ->
                new Trials.Order(
                    v.get(commands),
                    v.get(tree),
                    v.get(terms).ownership(),
                    v.get(consented),
                    v.get(terms).excused),
            commands,
            tree,
            terms,
            consented);
    Ref<Trials.Found> found =
        flow.task("checks", TRY, order)
            .check()
            .mayWrite("**")
            .timeout(checks.timeout().multipliedBy(MOST_RUNS));
    Ref<Diff> diff = diff(flow, "diff");
    Ref<Verdicts> verdicts =
        Ref.combine(
            v ->
                new Verdicts(
                    v.get(order),
                    v.get(found),
                    v.get(terms).baseline,
                    v.get(diff),
                    v.get(terms).bugFix),
            order,
            found,
            terms,
            diff);
    Ref<Evidence> evidence =
        verdicts
            .zip(checks.isOptional(), Change::evidence)
            .zip(
                earlier,
                (it, left) ->
                    it.checks().failed().isEmpty()
                        ? it.with(it.checks(), it.tests().adding(left))
                        : it);
    return asks ? Doubts.settle(flow, evidence, found.map(it -> it.files().all())) : evidence;
  }

  private static Evidence evidence(Verdicts verdicts, boolean checksOptional) {
    Ownership ownership = verdicts.order().ownership();
    CheckRun run = verdicts.ruled();
    return new Evidence(
        run,
        verdicts.tests(),
        verdicts.diff(),
        ownership.rewritten(run),
        ownership.strays(run),
        checksOptional);
  }

  private <T> Change with(Ref<T> value, BiFunction<Terms, T, Terms> change) {
    return new Change(tree, checks, terms.zip(value, change), asks, earlier);
  }
}
