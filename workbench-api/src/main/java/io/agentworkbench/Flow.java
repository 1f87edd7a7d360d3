package io.agentworkbench;

import io.agentworkbench.run.RunResult;
import io.agentworkbench.workspace.ChangeDescription;
import io.agentworkbench.workspace.Delivery;
import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Worktree;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One scope of a workflow under definition. Its steps run in the order written; only {@link
 * #parallel}, {@link #pipeline} and {@link #race} overlap work. A step's id must be unique in its
 * scope, and is how a resumed run recognises finished work.
 *
 * <p>A flow is valid only inside the body that received it, and is not thread-safe.
 *
 * <p>Only Workbench implements this interface.
 */
public interface Flow {
  /** Labels the steps that follow, nested ones included. It changes nothing about how they run. */
  void phase(String title);

  /**
   * For loaders of workflow files: the steps that follow in this scope come from {@code place},
   * such as "deploy.yaml:12", which messages then name instead of a line of Java.
   */
  void source(String place);

  /** An agent call that answers in text. */
  default AgentStep<String> agent(String id) {
    return agent(id, String.class);
  }

  /** An agent call whose answer is validated against the JSON Schema of {@code output}. */
  default <T> AgentStep<T> agent(String id, Class<T> output) {
    return agent(id, Shape.of(output));
  }

  /** The same for a list, a map or a schema of your own. */
  <T> AgentStep<T> agent(String id, Shape<T> output);

  /**
   * Runs a program in the workspace, without a shell. A non-zero exit fails this step, unless a
   * gate, a condition or a loop's end reads its outcome, or the step says {@link
   * CommandStep#mayFail}.
   */
  default CommandStep command(String id, String... arguments) {
    return command(id, Ref.of(List.of(arguments)));
  }

  /** The same with computed arguments. */
  CommandStep command(String id, Ref<List<String>> arguments);

  /**
   * A command that only examines the workspace, such as a test run. It is repeated without asking
   * after a crash, and runs again on resume if someone has edited the tree that it saw.
   */
  default CommandStep check(String id, String... arguments) {
    return check(id, Ref.of(List.of(arguments)));
  }

  /** The same with computed arguments. */
  CommandStep check(String id, Ref<List<String>> arguments);

  /** Runs Java code with side effects, once, and records its result. */
  <I, O> TaskStep<O> task(String id, Action<I, O> action, Ref<? extends I> input);

  /**
   * The same with the code in place. The id serves as the action's name, and the code must leave
   * its input unchanged.
   */
  default <I, O> TaskStep<O> task(
      String id, Ref<I> input, Class<O> output, Action.Code<? super I, O> code) {
    return task(id, input, Shape.of(output), code);
  }

  /** The same for a result that a class cannot name. */
  <I, O> TaskStep<O> task(String id, Ref<I> input, Shape<O> output, Action.Code<? super I, O> code);

  /** The same for code without a result. */
  default <I> TaskStep<Done> task(String id, Ref<I> input, Action.VoidCode<? super I> code) {
    return task(
        id,
        input,
        Done.class,
        (value, context) -> {
          code.run(value, context);
          return Done.DONE;
        });
  }

  /** Runs the action that the host registered as a tool of this name, under the host's policy. */
  <O> TaskStep<O> tool(String id, String name, Ref<?> input, Shape<O> output);

  /** Branches that run side by side. The step waits for all of them. */
  Parallel parallel(String id);

  /**
   * Takes each item through {@code stage} on its own, with no barrier. Results keep input order.
   */
  <I, O> PipelineStep<I, O> pipeline(
      String id, Ref<? extends List<? extends I>> items, Stage<I, O> stage);

  /** A pipeline whose steps give no value. */
  default <I> PipelineStep<I, Done> forEach(
      String id, Ref<? extends List<? extends I>> items, BiConsumer<Flow, Ref<I>> steps) {
    return pipeline(
        id,
        items,
        (flow, item) -> {
          steps.accept(flow, item);
          return Ref.done();
        });
  }

  /** Like {@link #when}, for steps that give no value. */
  default void runIf(String id, Ref<Boolean> condition, Consumer<Flow> steps) {
    when(id, condition, Body.of(steps));
  }

  /** The state as {@code body} leaves it if it is {@code needed}, and otherwise as it is. */
  default <S> Ref<S> update(
      String id, Ref<S> state, Predicate<? super S> needed, Stage<S, S> body) {
    return this.<S>when(id, state.map(needed::test), flow -> body.define(flow, state))
        .zip(state, Optional::orElse);
  }

  /** Runs {@code body} only if the condition holds. */
  <T> Ref<Optional<T>> when(String id, Ref<Boolean> condition, Body<T> body);

  /** Runs one of two bodies. */
  <T> Ref<T> branch(String id, Ref<Boolean> condition, Body<T> then, Body<T> otherwise);

  /** Runs the body filed under the key. A key with no body fails the step. */
  <K, T> Ref<T> branch(String id, Ref<K> key, Map<K, Body<T>> cases);

  /** Runs the case for the value of an enum or a sealed type, and gives a {@code result}. */
  default <K, T> BranchStep<K, T> branch(
      String id, Ref<? extends K> key, Class<K> type, Class<T> result) {
    return branch(id, key, type);
  }

  /** The same for a result that a class cannot name: {@code flow.<Kind, List<Step>>branch(...)}. */
  <K, T> BranchStep<K, T> branch(String id, Ref<? extends K> key, Class<K> type);

  /** Repeats {@code round}, each time on the state that the last round gave. */
  <S> LoopStep<S> loop(String id, Ref<? extends S> initial, Stage<S, S> round);

  /** A scope of its own, so that a fragment can be used twice without its ids colliding. */
  <T> Ref<T> group(String id, Body<T> body);

  /**
   * Turns a failure of {@code body} into a value. The failure stays in the run's result. A closed
   * gate, a refused approval and a fatal error are not failures of this kind, and pass through. A
   * command that exits with an error is one, unless the body judges it.
   */
  <T> Ref<Outcome<T>> attempt(String id, Body<T> body);

  /** Blocks the run. The ref never has a value; it exists so that a body can return it. */
  <T> Ref<T> blocked(String id, Ref<String> reason);

  /** The same with a fixed reason. */
  default <T> Ref<T> blocked(String id, String reason) {
    return blocked(id, Ref.of(reason));
  }

  /** Blocks the run if the value meets the condition, and otherwise does nothing. */
  <T> void blockIf(
      String id, Ref<T> value, Predicate<? super T> condition, Function<? super T, String> reason);

  /** The same with a fixed reason. */
  default <T> void blockIf(String id, Ref<T> value, Predicate<? super T> condition, String reason) {
    blockIf(id, value, condition, unused -> reason);
  }

  /**
   * Records each message as a failure, and goes on. The run can complete, but with any message it
   * has not {@linkplain RunResult#succeeded succeeded}.
   */
  void tolerate(String id, Ref<? extends List<String>> messages);

  /** Rules that must all pass, or the run is blocked. */
  GateStep gate(String id);

  /** Asks a person for text. The run waits without holding a thread; other branches go on. */
  default AskStep<String> ask(String id, String question) {
    return ask(id, Ref.of(question), Shape.of(String.class));
  }

  /**
   * Asks a person for a value. A reply that does not fit the schema of {@code type} is refused. One
   * that only the type itself rejects fails the step, and a resume asks again.
   */
  default <T> AskStep<T> ask(String id, String question, Class<T> type) {
    return ask(id, Ref.of(question), Shape.of(type));
  }

  /** The same with a computed question, and any shape. */
  <T> AskStep<T> ask(String id, Ref<String> question, Shape<T> shape);

  /** Asks a person to approve. */
  ApprovalStep approval(String id);

  /**
   * Waits this long from when the run gets here, without holding a thread; other branches go on.
   * Its value is the time at which it was due.
   */
  default Ref<Instant> sleep(String id, Duration duration) {
    return sleep(id, Ref.of(duration));
  }

  /** The same with a computed duration. One that is not positive is over at once. */
  Ref<Instant> sleep(String id, Ref<Duration> duration);

  /** Waits until this time, unless it has passed. */
  Ref<Instant> sleepUntil(String id, Ref<Instant> time);

  /**
   * Waits for a signal of this name, without holding a thread, and gives its value. Signals that
   * came earlier are kept, and each goes to one step, oldest first. A step that runs again gets the
   * signal that it had.
   */
  default <T> Ref<T> signal(String name, Class<T> type) {
    return signal(name, name, Shape.of(type));
  }

  /** The same with an id of its own, and any shape. A name has one shape in a workflow. */
  <T> Ref<T> signal(String id, String name, Shape<T> shape);

  /** Takes the first of several branches to end, and stops the others. */
  default <T> RaceStep<T> race(String id, Class<T> result) {
    return race(id);
  }

  /** The same for a result that a class cannot name: {@code flow.<List<Bid>>race(...)}. */
  <T> RaceStep<T> race(String id);

  /**
   * Saves a file: a string as text, a byte array as it is, and anything else as JSON. It replaces
   * an earlier one of the same path, so compute the path in a pipeline.
   */
  default ArtifactStep artifact(String path, Ref<?> content) {
    return artifact(path, Ref.of(path), content);
  }

  /** The same with a computed path, which then cannot serve as the step's id. */
  ArtifactStep artifact(String id, Ref<String> path, Ref<?> content);

  /**
   * Saves a text file now, and renders it again whenever the run stops, so that it shows the run's
   * status. A later report of the same path takes its place. {@code render} must be pure.
   */
  <T> ReportStep report(
      String id, Ref<String> path, Ref<T> data, BiFunction<? super T, RunResult<?>, String> render);

  /** Posts a message to the host's inbox. */
  default void notify(String id, String message) {
    notify(id, Ref.of(message));
  }

  /** The same with a computed message. */
  void notify(String id, Ref<String> message);

  /** Runs another workflow as part of this run, under the same limits. */
  <I, O> Ref<O> call(String id, Workflow<I, O> workflow, Ref<? extends I> input);

  /** Runs a workflow computed, by pure functions, from earlier results. */
  <I, O> Ref<O> call(String id, Ref<? extends Workflow<I, O>> workflow, Ref<? extends I> input);

  /** Runs imperative code that makes its calls through the engine. */
  <I, O> ScriptStep<O> script(String id, Script<I, O> script, Ref<? extends I> input);

  /**
   * Runs {@code body} in a git worktree of its own, branched from the current HEAD. The worktree is
   * removed if untouched, and otherwise kept until {@link #integrate} brings its changes over.
   */
  <T> Ref<Isolated<T>> worktree(String id, Body<T> body);

  /**
   * Merges a worktree's changes into the workspace, without committing. On a conflict neither side
   * is changed; the run is blocked unless a gate, a condition or a loop's end depends on the
   * result.
   */
  Ref<Integration> integrate(String id, Ref<Worktree> worktree);

  /**
   * Accepts the run's change: merges it from the private checkout into the user's working tree,
   * without committing. A workflow with this step is isolated unless its run is told otherwise, and
   * delivers nothing but by it. In place, in a worktree or in a called workflow it does nothing.
   *
   * <p>If the user's tree has moved, that is first merged into the checkout, and the checks,
   * reviews and approvals run again as after an edit by hand. A conflict blocks the run. Lines that
   * exist only in the user's uncommitted work go only once a person has agreed.
   */
  default Ref<Delivery> deliver(String id) {
    return deliver(id, Ref.of(ChangeDescription.NONE));
  }

  /** The same with the words for a run whose destination is a branch, and not the tree. */
  Ref<Delivery> deliver(String id, Ref<ChangeDescription> description);

  /**
   * Like {@link #deliver}, but a moved tree or a conflict is the step's value. The workflow must
   * then verify the checkout and try again.
   */
  default Ref<Delivery> tryDeliver(String id) {
    return tryDeliver(id, Ref.of(ChangeDescription.NONE));
  }

  /** The same with the words for a branch. */
  Ref<Delivery> tryDeliver(String id, Ref<ChangeDescription> description);
}
