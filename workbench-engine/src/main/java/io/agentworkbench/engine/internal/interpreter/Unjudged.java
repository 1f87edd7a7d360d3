package io.agentworkbench.engine.internal.interpreter;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSet;
import io.agentworkbench.CommandResult;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.ResultReads;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.graph.Use;
import io.agentworkbench.run.Failure;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The bad results that were let through because a later step judges them, until one has. The graph
 * shows only that there is such a step: it may lie in a branch that the run does not take, or look
 * at something other than how the command ended.
 */
final class Unjudged {
  /** Where a value is kept. */
  private record Holder(Frame frame, int slot) {}

  /**
   * A bad result, and the values that it is a part of, each with how much of it was read for that.
   */
  private record Bad(@Nullable CommandResult result, Map<Holder, ResultReads.Depth> holders) {
    /** Empty if it is no part of these values. */
    Optional<ResultReads.Depth> read(Set<Holder> values, Supplier<?> function) {
      return values.stream()
          .filter(holders::containsKey)
          .map(value -> holders.getOrDefault(value, ResultReads.Depth.NOTHING))
          .max(Comparator.naturalOrder())
          .map(
              before ->
                  result == null
                      ? ResultReads.Depth.OUTCOME
                      : Comparators.max(before, ResultReads.of(result, function)));
    }
  }

  private final Map<Failure, Bad> open = new ConcurrentHashMap<>();

  /**
   * The branches taken on a value that holds a bad result which the condition did not read. One
   * such as "a || !tests.succeeded()" does mean the result, but only a better one in the branch
   * shows it.
   */
  private final Map<Failure, String> branchedOn = new ConcurrentHashMap<>();

  /** The lost approvals of which the run's value may tell, so that the run may end on them. */
  private final Set<Failure> told = ConcurrentHashMap.newKeySet();

  /** Notes that the step's value is bad, and what to report if nothing judges it. */
  void add(Site site, Failure.Kind kind, String problem, @Nullable CommandResult result) {
    Failure failure =
        new Failure(
            site.path,
            kind,
            Texts.detail(problem + " No gate or condition has looked at that outcome."),
            result == null ? "" : Texts.detail(result.output()),
            true);
    Holder holder = new Holder(site.frame, site.node.slot().index());
    open.put(
        failure,
        new Bad(result, new ConcurrentHashMap<>(Map.of(holder, ResultReads.Depth.NOTHING))));
  }

  /** A command has succeeded, which settles its earlier failure if that led to this branch. */
  void succeeded(Site site, CommandResult result) {
    branchedOn.forEach(
        (failure, branch) -> {
          Bad bad = open.get(failure);
          if (bad != null
              && bad.result != null
              && bad.result.arguments().equals(result.arguments())
              && (site.path.startsWith(branch + "/") || site.path.startsWith(branch + "#"))) {
            open.remove(failure);
          }
        });
  }

  /** Notes that an approval has lost this race, so that what follows has nobody's consent. */
  void addLostApproval(Site site, Expr.Slot winnerSlot, Failure failure) {
    Map<Holder, ResultReads.Depth> holders = new ConcurrentHashMap<>();
    for (Expr.Slot slot : List.of(site.node.slot(), winnerSlot)) {
      holders.put(new Holder(site.frame, slot.index()), ResultReads.Depth.NOTHING);
      if (site.use(slot).atLeast(Use.PASSED_ON)) {
        told.add(failure);
      }
    }
    open.put(failure, new Bad(null, holders));
    site.strand.unapproved =
        ImmutableSet.<Failure>builder().addAll(site.strand.unapproved).add(failure).build();
  }

  /** Blocks if an approval has lost a race, and nothing has judged that or been approved since. */
  void requireApproved(Strand strand, boolean atEnd) {
    List<Failure> lost =
        strand.unapproved.stream()
            .filter(failure -> open.containsKey(failure) && !(atEnd && told.contains(failure)))
            .toList();
    if (!lost.isEmpty()) {
      throw new Stop(Stop.Kind.BLOCKED, lost, List.of());
    }
  }

  /** Follows them into a scope that {@code owner} begins. */
  void enter(Site owner, Frame scope) {
    if (!open.isEmpty()) {
      List<Expr> parameter =
          switch (owner.node.op()) {
            case Op.Loop loop -> List.of(loop.initial(), owner.node.slot());
            case Op.Call call -> List.of(call.input());
            default -> List.of();
          };
      carry(owner.frame, parameter, new Holder(scope, 0));
    }
  }

  /** Follows them out of a scope that has come to its end. */
  void leave(Site owner, Frame frame) {
    if (!open.isEmpty()) {
      Expr.Slot target = owner.node.slot();
      if (owner.node.op() instanceof Op.Fan fan) {
        for (Map.Entry<String, Scope> fork : fan.bodies().entrySet()) {
          if (fork.getValue().token().equals(frame.scope.token())) {
            target = Objects.requireNonNull(fan.slots().get(fork.getKey()));
          }
        }
      }
      carry(frame, List.of(frame.scope.result()), new Holder(owner.frame, target.index()));
    }
  }

  /** Precedes each step: a judge settles what it looks at, and an effect is held back. */
  void before(Site site) {
    if (open.isEmpty()) {
      return;
    }
    switch (site.node.op()) {
      case Op.When when ->
          judge(site, List.of(when.condition()), site.<Boolean>value(when.condition()));
      case Op.Branch branch -> judge(site, List.of(branch.choice()), true);
      case Op.BlockIf block -> judge(site, List.of(block.reason()), false);
      case Op.Gate gate -> judge(site, gate.rules().values(), false);
      case Op.Loop loop ->
          carry(
              site.frame,
              List.of(loop.initial()),
              new Holder(site.frame, site.node.slot().index()));
      default -> {
        if (hasEffects(site.node.op())) {
          requireNoneMisread(site.strand, "");
        }
        if (!site.strand.unapproved.isEmpty() && needsConsent(site.node.op())) {
          requireApproved(site.strand, false);
        }
      }
    }
  }

  /** A loop's end has been tested: it is either {@code done}, or runs another round. */
  void tested(Site loop, Supplier<?> test, boolean done) {
    if (!open.isEmpty()) {
      Set<Holder> state = holders(loop.frame, List.of(loop.node.slot()));
      if (done) {
        settle(loop, state, test, false);
      } else {
        open.values().removeIf(bad -> !Collections.disjoint(bad.holders.keySet(), state));
      }
    }
  }

  /** Fails if a decision rests on what a failed command printed, as if that were its value. */
  void requireNoneMisread(Strand strand, String scope) {
    List<Failure> misread =
        strand.misread.stream()
            .filter(failure -> open.containsKey(failure) && failure.step().startsWith(scope))
            .toList();
    if (!misread.isEmpty()) {
      throw new Stop(Stop.Kind.FAILED, Stop.marked(misread, false), List.of());
    }
  }

  /** Forgets those of a scope whose failure is on record. */
  void dropWithin(String scope) {
    open.keySet().removeIf(failure -> failure.step().startsWith(scope));
  }

  List<Failure> failures() {
    return open.keySet().stream()
        .filter(Failure::tolerated)
        .sorted(Comparator.comparing(Failure::step))
        .toList();
  }

  private static boolean needsConsent(Op op) {
    return op instanceof Op.Save save
        ? save.inWorkspace()
        : hasEffects(op) && !(op instanceof Op.Ask);
  }

  private static boolean hasEffects(Op op) {
    return switch (op) {
      case Op.Command command -> !command.work().check();
      case Op.Task task -> !task.work().check();
      default ->
          op instanceof Op.Agent
              || op instanceof Op.Ask
              || op instanceof Op.Run
              || op instanceof Op.Integrate
              || op instanceof Op.Deliver;
    };
  }

  private void judge(Site site, Collection<Expr> values, boolean acts) {
    settle(
        site,
        holders(site.frame, values),
        () -> values.stream().map(site.frame::evaluate).toList(),
        acts);
  }

  private void settle(Site site, Set<Holder> values, Supplier<?> decision, boolean acts) {
    open.forEach(
        (failure, bad) ->
            bad.read(values, decision)
                .ifPresent(
                    depth -> {
                      if (depth == ResultReads.Depth.OUTCOME) {
                        open.remove(failure);
                      } else if (depth == ResultReads.Depth.NOTHING
                          && acts
                          && !site.strand.misread.contains(failure)) {
                        branchedOn.put(failure, site.path);
                      } else if (depth == ResultReads.Depth.OUTPUT
                          && site.applies("output-is-no-outcome")) {
                        site.strand.misread =
                            ImmutableSet.<Failure>builder()
                                .addAll(site.strand.misread)
                                .add(failure)
                                .build();
                      }
                    }));
  }

  private void carry(Frame frame, List<Expr> values, Holder target) {
    Set<Holder> sources = holders(frame, values);
    for (Bad bad : open.values()) {
      bad.read(sources, () -> values.stream().map(frame::evaluate).toList())
          .ifPresent(depth -> bad.holders.merge(target, depth, Comparators::max));
    }
  }

  private static Set<Holder> holders(Frame frame, Collection<Expr> values) {
    return Expr.slots(values).stream()
        .map(slot -> new Holder(frame.holding(slot), slot.index()))
        .collect(Collectors.toSet());
  }
}
