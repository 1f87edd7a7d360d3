package io.agentworkbench.internal.dsl;

import io.agentworkbench.Action;
import io.agentworkbench.AgentStep;
import io.agentworkbench.ApprovalStep;
import io.agentworkbench.ArtifactStep;
import io.agentworkbench.AskStep;
import io.agentworkbench.Body;
import io.agentworkbench.BranchStep;
import io.agentworkbench.CommandStep;
import io.agentworkbench.Flow;
import io.agentworkbench.GateStep;
import io.agentworkbench.Isolated;
import io.agentworkbench.LoopStep;
import io.agentworkbench.Outcome;
import io.agentworkbench.Parallel;
import io.agentworkbench.PipelineStep;
import io.agentworkbench.RaceStep;
import io.agentworkbench.Ref;
import io.agentworkbench.ReportStep;
import io.agentworkbench.Script;
import io.agentworkbench.ScriptStep;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.StepKind;
import io.agentworkbench.TaskStep;
import io.agentworkbench.Workflow;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.workspace.ChangeDescription;
import io.agentworkbench.workspace.Delivery;
import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Worktree;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A scope that can still get steps. */
final class FlowDraft implements Flow {
  final Drafting drafting;
  final List<StepDraft<?>> steps = new ArrayList<>();

  private final StepDraft.@Nullable Place owner;
  private final String path;
  private final String source;
  private final Object token = new Object();
  private final Map<String, String> sourcesById = new HashMap<>();
  private Optional<String> phase;
  private @Nullable String place;
  private int slots;
  final Expr.Slot parameter;
  private Expr result = StepDraft.NOTHING;

  FlowDraft(Drafting drafting, StepDraft.@Nullable Place owner, String path, String source) {
    this.drafting = drafting;
    this.owner = owner;
    this.path = path;
    this.source = source;
    this.phase = owner == null ? Optional.empty() : owner.phase();
    this.place = owner == null ? null : owner.flow().place;
    parameter =
        slot(-1, owner == null ? "the workflow's input" : "the parameter of '" + path + "'");
  }

  <I, O> void define(Stage<I, O> stage) {
    FlowDraft outer = drafting.current;
    drafting.current = this;
    Ref<? extends O> value = stage.define(this, new ExprRef<>(parameter));
    drafting.current = outer;
    if (value == null) {
      drafting.problem(path, source, "the body returns null. Return a step, or Ref.of(value).");
    } else {
      result = ExprRef.expr(value);
    }
  }

  Scope freeze() {
    List<Node> nodes = steps.stream().map(StepDraft::freeze).toList();
    checkVisible(
        List.of(result),
        steps.size(),
        message -> drafting.problem(path, source, "its result " + message));
    return new Scope(token, slots, nodes, result);
  }

  Expr result() {
    return result;
  }

  String pathOf(String id) {
    return path.isEmpty() ? id : path + "/" + id;
  }

  Expr.Slot slot(int position, String origin) {
    return new Expr.Slot(token, slots++, position, origin);
  }

  /** Reports each value that a step at {@code position} reads but cannot have. */
  void checkVisible(List<Expr> inputs, int position, Consumer<String> problem) {
    for (Expr.Slot slot : Expr.slots(inputs)) {
      FlowDraft scope = this;
      int reader = position;
      while (!scope.token.equals(slot.scope()) && scope.owner != null) {
        reader = scope.owner.slot().position();
        scope = scope.owner.flow();
      }
      if (!scope.token.equals(slot.scope())) {
        problem.accept(
            "uses "
                + slot.origin()
                + " outside its scope. Return the value from the body that makes it.");
      } else if (slot.position() >= reader) {
        problem.accept(
            "uses " + slot.origin() + " before that step has run. Move this one after it.");
      }
    }
  }

  private <S extends StepDraft<?>> S add(
      String id, StepKind kind, Function<StepDraft.Place, S> create) {
    drafting.requireOpen();
    String at = place != null ? place : Drafting.source();
    FlowDraft current = drafting.current;
    if (current != null && !equals(current)) {
      drafting.problem(
          current.pathOf(id),
          at,
          "is added to the Flow of another scope. Inside a body, use the Flow that the body receives.");
      return current.add(id, kind, create);
    }
    String earlier = sourcesById.putIfAbsent(id, at);
    if (id.isBlank()) {
      drafting.problem(pathOf(id), at, "the id is blank. Give the step a name.");
    } else if (earlier != null) {
      drafting.problem(
          pathOf(id),
          at,
          "the id is already used in this scope, at "
              + earlier
              + ". Rename one, or put it in a group().");
    }
    S step =
        create.apply(
            new StepDraft.Place(
                this,
                id,
                kind,
                phase,
                at,
                slot(steps.size(), "the value of '" + pathOf(id) + "'")));
    steps.add(step);
    return step;
  }

  private <T> Ref<T> plain(String id, StepKind kind, Function<StepDraft<T>, Supplier<Op>> layout) {
    return add(id, kind, place -> new PlainDraft<>(place, layout));
  }

  private <T> Ref<T> leaf(String id, StepKind kind, Function<StepDraft<T>, Op> layout) {
    return plain(
        id,
        kind,
        step -> {
          Op op = layout.apply(step);
          return () -> op;
        });
  }

  private <T> Ref<T> nesting(String id, StepKind kind, Body<?> body, Function<Scope, Op> op) {
    return plain(
        id,
        kind,
        step -> {
          FlowDraft scope = step.body(step.path(), body);
          return () -> op.apply(scope.freeze());
        });
  }

  @Override
  public void phase(String title) {
    drafting.requireOpen();
    if (!equals(drafting.current)) {
      drafting.problem(
          path,
          Drafting.source(),
          "phase() is called on the Flow of another scope. Use the Flow that the body receives.");
    }
    phase = Optional.of(title);
  }

  @Override
  public void source(String place) {
    drafting.requireOpen();
    this.place = place;
  }

  @Override
  public <T> AgentStep<T> agent(String id, Shape<T> output) {
    return add(id, StepKind.AGENT, place -> new AgentDraft<>(place, output));
  }

  @Override
  public CommandStep command(String id, Ref<List<String>> arguments) {
    return add(id, StepKind.COMMAND, place -> new CommandDraft(place, arguments, false));
  }

  @Override
  public CommandStep check(String id, Ref<List<String>> arguments) {
    return add(id, StepKind.COMMAND, place -> new CommandDraft(place, arguments, true));
  }

  @Override
  public <I, O> TaskStep<O> task(String id, Action<I, O> action, Ref<? extends I> input) {
    return add(
        id,
        StepKind.TASK,
        place -> new TaskDraft<>(place, action.name(), action, input, action.output()));
  }

  @Override
  public <I, O> TaskStep<O> task(
      String id, Ref<I> input, Shape<O> output, Action.Code<? super I, O> code) {
    return task(
        id,
        new InlineAction<>(
            id, output, (value, context) -> code.run(ExprRef.<I>cast(value), context)),
        input);
  }

  @Override
  public <O> TaskStep<O> tool(String id, String name, Ref<?> input, Shape<O> output) {
    return add(id, StepKind.TOOL, place -> new TaskDraft<>(place, name, null, input, output));
  }

  @Override
  public Parallel parallel(String id) {
    return add(id, StepKind.PARALLEL, ParallelDraft::new);
  }

  @Override
  public <I, O> PipelineStep<I, O> pipeline(
      String id, Ref<? extends List<? extends I>> items, Stage<I, O> stage) {
    return add(id, StepKind.PIPELINE, place -> new PipelineDraft<>(place, items, stage));
  }

  @Override
  public <T> Ref<Optional<T>> when(String id, Ref<Boolean> condition, Body<T> body) {
    return plain(
        id,
        StepKind.WHEN,
        step -> {
          Expr test = step.judged(step.input(condition));
          FlowDraft scope = step.body(step.path(), body);
          return () -> new Op.When(test, scope.freeze());
        });
  }

  @Override
  public <T> Ref<T> branch(String id, Ref<Boolean> condition, Body<T> then, Body<T> otherwise) {
    return choose(
        id,
        condition.map(holds -> holds ? "then" : "otherwise"),
        List.of(Map.entry("then", then), Map.entry("otherwise", otherwise)));
  }

  @Override
  public <K, T> Ref<T> branch(String id, Ref<K> key, Map<K, Body<T>> cases) {
    return choose(
        id,
        key.map(String::valueOf),
        cases.entrySet().stream()
            .map(entry -> Map.entry(String.valueOf(entry.getKey()), entry.getValue()))
            .sorted(Map.Entry.comparingByKey())
            .toList());
  }

  @Override
  public <K, T> BranchStep<K, T> branch(String id, Ref<? extends K> key, Class<K> type) {
    return add(id, StepKind.BRANCH, place -> new BranchDraft<>(place, key, type));
  }

  private <T> Ref<T> choose(String id, Ref<String> name, List<Map.Entry<String, Body<T>>> cases) {
    return plain(
        id,
        StepKind.BRANCH,
        step -> {
          Expr choice = step.judged(step.input(name));
          Map<String, FlowDraft> drafts = new LinkedHashMap<>();
          for (Map.Entry<String, Body<T>> entry : cases) {
            step.once("the case '" + entry.getKey() + "'");
            drafts.put(
                entry.getKey(), step.body(step.path() + "#" + entry.getKey(), entry.getValue()));
          }
          return () -> new Op.Branch(choice, freeze(drafts));
        });
  }

  static Map<String, Scope> freeze(Map<String, FlowDraft> drafts) {
    Map<String, Scope> scopes = new LinkedHashMap<>();
    drafts.forEach((name, draft) -> scopes.put(name, draft.freeze()));
    return Collections.unmodifiableMap(scopes);
  }

  @Override
  public <S> LoopStep<S> loop(String id, Ref<? extends S> initial, Stage<S, S> round) {
    return add(id, StepKind.LOOP, place -> new LoopDraft<>(place, initial, round));
  }

  @Override
  public <T> Ref<T> group(String id, Body<T> body) {
    return nesting(id, StepKind.GROUP, body, Op.Group::new);
  }

  @Override
  public <T> Ref<Outcome<T>> attempt(String id, Body<T> body) {
    return nesting(id, StepKind.ATTEMPT, body, Op.Attempt::new);
  }

  @Override
  public <T> Ref<Isolated<T>> worktree(String id, Body<T> body) {
    return nesting(id, StepKind.WORKTREE, body, Op.Isolate::new);
  }

  @Override
  public Ref<Integration> integrate(String id, Ref<Worktree> worktree) {
    return leaf(id, StepKind.INTEGRATE, step -> new Op.Integrate(step.input(worktree)));
  }

  @Override
  public Ref<Delivery> deliver(String id, Ref<ChangeDescription> description) {
    return leaf(id, StepKind.DELIVER, step -> new Op.Deliver(false, step.input(description)));
  }

  @Override
  public Ref<Delivery> tryDeliver(String id, Ref<ChangeDescription> description) {
    return leaf(id, StepKind.DELIVER, step -> new Op.Deliver(true, step.input(description)));
  }

  @Override
  public <T> Ref<T> blocked(String id, Ref<String> reason) {
    return leaf(id, StepKind.BLOCKED, step -> new Op.Blocked(step.input(reason)));
  }

  @Override
  public <T> void blockIf(
      String id, Ref<T> value, Predicate<? super T> condition, Function<? super T, String> reason) {
    Ref<Optional<String>> due =
        value.map(
            found -> condition.test(found) ? Optional.of(reason.apply(found)) : Optional.empty());
    leaf(id, StepKind.BLOCK_IF, step -> new Op.BlockIf(step.judged(step.input(due))));
  }

  @Override
  public void tolerate(String id, Ref<? extends List<String>> messages) {
    leaf(id, StepKind.TOLERATE, step -> new Op.Tolerate(step.input(messages)));
  }

  @Override
  public GateStep gate(String id) {
    return add(id, StepKind.GATE, GateDraft::new);
  }

  @Override
  public <T> AskStep<T> ask(String id, Ref<String> question, Shape<T> shape) {
    return add(id, StepKind.ASK, place -> new AskDraft<>(place, question, shape));
  }

  @Override
  public ApprovalStep approval(String id) {
    return add(id, StepKind.APPROVAL, ApprovalDraft::new);
  }

  @Override
  public Ref<Instant> sleep(String id, Ref<Duration> duration) {
    return leaf(id, StepKind.SLEEP, step -> new Op.Sleep(step.input(duration)));
  }

  @Override
  public Ref<Instant> sleepUntil(String id, Ref<Instant> time) {
    return leaf(id, StepKind.SLEEP, step -> new Op.Sleep(step.input(time)));
  }

  @Override
  public <T> Ref<T> signal(String id, String name, Shape<T> shape) {
    return leaf(
        id,
        StepKind.SIGNAL,
        step -> {
          if (name.isBlank() && !id.isBlank()) {
            step.problem("the signal's name is blank. Give it one.");
          }
          step.requireJson(shape);
          return new Op.Receive(name, shape);
        });
  }

  @Override
  public <T> RaceStep<T> race(String id) {
    return add(id, StepKind.RACE, RaceDraft::new);
  }

  @Override
  public ArtifactStep artifact(String id, Ref<String> path, Ref<?> content) {
    return add(id, StepKind.ARTIFACT, place -> new ArtifactDraft(place, path, content));
  }

  @Override
  public <T> ReportStep report(
      String id,
      Ref<String> path,
      Ref<T> data,
      BiFunction<? super T, RunResult<?>, String> render) {
    return add(
        id,
        StepKind.REPORT,
        place ->
            new ReportDraft(
                place, path, data, (value, run) -> render.apply(ExprRef.<T>cast(value), run)));
  }

  @Override
  public void notify(String id, Ref<String> message) {
    leaf(id, StepKind.NOTIFY, step -> new Op.Notify(step.input(message)));
  }

  @Override
  public <I, O> Ref<O> call(String id, Workflow<I, O> workflow, Ref<? extends I> input) {
    return call(id, Ref.of(workflow), input);
  }

  @Override
  public <I, O> Ref<O> call(
      String id, Ref<? extends Workflow<I, O>> workflow, Ref<? extends I> input) {
    return leaf(
        id,
        StepKind.CALL,
        step -> {
          Op.Call call = new Op.Call(step.input(workflow), step.input(input));
          if (call.workflow() instanceof Expr.Constant fixed
              && fixed.value() instanceof Definition<?, ?> callee
              && callee.graph().judgesInput()) {
            step.judged(call.input());
          }
          return call;
        });
  }

  @Override
  public <I, O> ScriptStep<O> script(String id, Script<I, O> script, Ref<? extends I> input) {
    return add(id, StepKind.SCRIPT, place -> new ScriptDraft<>(place, script, input));
  }
}
