package io.agentworkbench.internal.graph;

import io.agentworkbench.Action;
import io.agentworkbench.Retry;
import io.agentworkbench.Script;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.RunResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What each kind of step does. */
public sealed interface Op {
  /** The nested scopes, by name. */
  default Map<String, Scope> bodies() {
    return Map.of();
  }

  /** Whether one of its branches that fails cancels the others. */
  default boolean failFast() {
    return false;
  }

  /** Who judges its result. */
  default Critics critics() {
    return Critics.NONE;
  }

  /** A step's critics in order, and its retries unless it leaves them to the run's limits. */
  record Critics(List<CriticOp> all, @Nullable Integer retries) {
    static final Critics NONE = new Critics(List.of(), null);
  }

  /** A step with exactly one nested scope. */
  sealed interface Nesting extends Op {
    Scope body();

    @Override
    default Map<String, Scope> bodies() {
      return Map.of("", body());
    }
  }

  /**
   * An agent call with its critics.
   *
   * @param roles those that it is known to play: at most one, unless {@code roleName} chooses
   * @param continuing gives an optional call
   * @param callSlot receives the accepted call
   * @param attemptsSlot receives all its calls, if any step wants them
   */
  record Agent(
      Shape<?> output,
      Expr prompt,
      Map<String, Expr> data,
      List<Role> roles,
      @Nullable Expr roleName,
      Route route,
      boolean readOnly,
      boolean keepAfterEdits,
      @Nullable Expr mayWrite,
      Expr mayRun,
      Tools tools,
      Expr produces,
      @Nullable Predicate<Object> producesIf,
      Expr images,
      Expr skills,
      @Nullable Expr continuing,
      Expr familyOtherThan,
      Critics critics,
      @Nullable Duration timeout,
      Expr.Slot callSlot,
      Expr.@Nullable Slot attemptsSlot)
      implements Op {}

  /** The Java code that an agent step may call: its own actions, and the host's by name. */
  record Tools(List<Action<?, ?>> actions, List<String> registered, int maxTurns) {
    public static final Tools NONE = new Tools(List.of(), List.of(), 50);
  }

  /** What commands and tasks have in common. */
  record Work(
      boolean repeatable,
      boolean check,
      @Nullable Expr mayWrite,
      Expr produces,
      @Nullable Duration timeout,
      @Nullable Retry retry) {
    public boolean namesWrites() {
      return mayWrite != null || !produces.equals(new Expr.Constant(List.of()));
    }
  }

  /**
   * A command or a check. A non-zero exit is a value only if its result has the use {@code
   * handling}, which is null if none will do.
   */
  record Command(
      Expr arguments, @Nullable Use handling, boolean offline, Work work, Critics critics)
      implements Op {}

  /** A task, or with no action the host's tool of that name. */
  record Task(
      String name,
      @Nullable Action<?, ?> action,
      Expr input,
      Shape<?> output,
      Work work,
      Critics critics,
      boolean keepOncePassed)
      implements Op {}

  /** Forks, whose values go to the slots of the same names. */
  record Fan(Map<String, Scope> bodies, Map<String, Expr.Slot> slots, boolean failFast)
      implements Op {}

  /** A pipeline. A concurrency of 0 leaves the choice to the engine. */
  record Pipeline(
      Expr items,
      Scope body,
      @Nullable Function<Object, String> key,
      int concurrency,
      boolean failFast)
      implements Nesting {}

  /** A conditional scope. */
  record When(Expr condition, Scope body) implements Nesting {}

  /** A choice among scopes; {@code choice} gives the name of one. */
  record Branch(Expr choice, Map<String, Scope> bodies) implements Op {}

  /**
   * A bounded loop. Out of rounds, its state is a value only if it has the use {@code handling},
   * which is null if none will do.
   */
  record Loop(
      Expr initial,
      Scope body,
      @Nullable Predicate<Object> until,
      Expr maxRounds,
      @Nullable Use handling)
      implements Nesting {}

  /** A plain scope. */
  record Group(Scope body) implements Nesting {}

  /** A scope whose failure is a value. */
  record Attempt(Scope body) implements Nesting {}

  /** A scope in a worktree. */
  record Isolate(Scope body) implements Nesting {}

  /** A merge of a worktree. */
  record Integrate(Expr worktree) implements Op {}

  /** A delivery. If it is {@code handled}, the workflow sees to a moved tree and to conflicts. */
  record Deliver(boolean handled, Expr description) implements Op {}

  /** An explicit block. */
  record Blocked(Expr reason) implements Op {}

  /** A block, if there is a reason for it; {@code reason} gives an optional. */
  record BlockIf(Expr reason) implements Op {}

  /** Failures to put on record. */
  record Tolerate(Expr messages) implements Op {}

  /** Rules by name, each giving a judgement. */
  record Gate(Map<String, Expr> rules) implements Op {}

  /**
   * A question, or with no shape an approval.
   *
   * @param replySlot receives the reply
   * @param bodies its reminders and its {@link #ESCALATION}, each of which begins with a sleep
   */
  record Ask(
      Expr question,
      Map<String, Expr> shown,
      @Nullable Shape<?> shape,
      boolean bound,
      boolean mayRefuse,
      @Nullable Duration timeout,
      Expr.Slot replySlot,
      Map<String, Scope> bodies)
      implements Op {
    public static final String ESCALATION = "escalation";
  }

  /** A wait; {@code end} gives a duration or an instant. */
  record Sleep(Expr end) implements Op {}

  /** A wait for a signal. */
  record Receive(String name, Shape<?> shape) implements Op {}

  /** Branches of which the first to end counts. {@code winnerSlot} receives its name. */
  record Race(Map<String, Scope> bodies, Expr.Slot winnerSlot) implements Op {}

  /** An artifact. */
  record Save(Expr path, Expr content, boolean inWorkspace) implements Op {}

  /** A report. */
  record Report(
      Expr path, Expr data, BiFunction<Object, RunResult<?>, String> render, boolean inWorkspace)
      implements Op {}

  /** A message for the inbox. */
  record Notify(Expr message) implements Op {}

  /** Another workflow. */
  record Call(Expr workflow, Expr input) implements Op {}

  /** A script. */
  record Run(Script<?, ?> script, Expr input, @Nullable Duration timeout) implements Op {}
}
