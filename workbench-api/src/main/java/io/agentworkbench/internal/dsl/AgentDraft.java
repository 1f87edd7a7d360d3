package io.agentworkbench.internal.dsl;

import io.agentworkbench.Action;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of an agent step. */
final class AgentDraft<T> extends StepDraft<T> implements AgentStep<T> {
  private final Shape<T> output;
  private final Expr.Slot callSlot;
  private final Map<String, Expr> data = new LinkedHashMap<>();
  private final CriticsDraft critics = new CriticsDraft(this);
  private Expr prompt = new Expr.Constant("");
  private List<Role> roles = List.of();
  private @Nullable Expr roleName;
  private @Nullable Ref<Answered<T>> answered;
  private Expr.@Nullable Slot attemptsSlot;
  private Route route = Route.any();
  private boolean readOnly;
  private boolean keepAfterEdits;
  private @Nullable Expr mayWrite;
  private Expr mayRun = NOTHING;
  private final List<Action<?, ?>> tools = new ArrayList<>();
  private final List<String> hostTools = new ArrayList<>();
  private int maxTurns = Op.Tools.NONE.maxTurns();
  private Expr produces = NOTHING;
  private @Nullable Predicate<Object> producesIf;
  private Expr images = NOTHING;
  private Expr skills = NOTHING;
  private @Nullable Expr continuing;
  private Expr familyOtherThan = NOTHING;

  private @Nullable Duration timeout;

  AgentDraft(Place place, Shape<T> output) {
    super(place);
    this.output = output;
    this.callSlot = extraSlot();
  }

  @Override
  public AgentStep<T> prompt(Ref<String> value) {
    prompt = once("prompt()", value);
    return this;
  }

  @Override
  public AgentStep<T> with(String label, Ref<?> value) {
    labelled(data, "label", label, value);
    return this;
  }

  @Override
  public AgentStep<T> with(String label, Object constant) {
    if (constant instanceof Ref<?> ref) {
      return with(label, ref);
    }
    if (ExprRef.isHeldBy(constant)) {
      problem(
          "the data '"
              + label
              + "' has a Ref inside, whose value the agent would not see. Build it with Ref.all() or Ref.combine().");
    }
    return with(label, Ref.of(constant));
  }

  @Override
  public AgentStep<T> role(Role defaults) {
    once("role()");
    return among(List.of(defaults));
  }

  @Override
  public AgentStep<T> role(Ref<String> name) {
    roleName = once("role()", name);
    return this;
  }

  @Override
  public AgentStep<T> role(Ref<String> name, List<Role> among) {
    if (among.isEmpty() || among.stream().map(Role::name).distinct().count() < among.size()) {
      problem("role() needs one or more roles to choose from, each with a name of its own.");
    }
    roleName = once("role()", name);
    return among(among);
  }

  @Override
  public AgentStep<T> roleIfPresent(Ref<Optional<String>> name, String usual) {
    roleName = once("role()", name);
    return among(List.of(Role.named(usual).build()));
  }

  private AgentStep<T> among(List<Role> possible) {
    possible.forEach(role -> role.instructions().ifPresent(this::requireNoRefIn));
    roles = List.copyOf(possible);
    return this;
  }

  @Override
  public AgentStep<T> route(Route value) {
    once("route()");
    route = value;
    return this;
  }

  @Override
  public AgentStep<T> readOnly() {
    once("readOnly()");
    readOnly = true;
    return this;
  }

  @Override
  public AgentStep<T> keepAfterEdits() {
    once("keepAfterEdits()");
    keepAfterEdits = true;
    return this;
  }

  @Override
  public AgentStep<T> mayWrite(Ref<List<String>> value) {
    mayWrite = once("mayWrite()", value);
    return this;
  }

  @Override
  public AgentStep<T> mayRun(Ref<List<String>> value) {
    mayRun = once("mayRun()", value);
    return this;
  }

  @Override
  public AgentStep<T> tools(List<? extends Action<?, ?>> actions) {
    for (Action<?, ?> action : actions) {
      once("the tool '" + action.name() + "'");
      requireJson(action.input());
      tools.add(action);
    }
    return this;
  }

  @Override
  public AgentStep<T> tools(Object... given) {
    for (Object each : given) {
      try {
        tools(ToolObjects.actions(each));
      } catch (WorkbenchException e) {
        problem(String.valueOf(e.getMessage()));
      }
    }
    return this;
  }

  @Override
  public AgentStep<T> tools(String first, String... others) {
    Stream.concat(Stream.of(first), Stream.of(others))
        .forEach(
            name -> {
              once("the tool '" + name + "'");
              hostTools.add(name);
            });
    return this;
  }

  @Override
  public AgentStep<T> maxTurns(int turns) {
    once("maxTurns()");
    if (turns < 1) {
      problem("maxTurns() must be at least 1, not " + turns + ".");
    }
    maxTurns = turns;
    return this;
  }

  @Override
  public AgentStep<T> produces(Ref<List<String>> value) {
    produces = once("produces()", value);
    return this;
  }

  @Override
  public AgentStep<T> producesIf(Predicate<? super T> test, String... paths) {
    producesIf = answer -> test.test(ExprRef.<T>cast(answer));
    return produces(paths);
  }

  @Override
  public AgentStep<T> images(Ref<List<String>> value) {
    images = once("images()", value);
    return this;
  }

  @Override
  public AgentStep<T> skills(Ref<List<Skill>> value) {
    skills = once("skills()", value);
    return this;
  }

  @Override
  public AgentStep<T> continuingIfPresent(Ref<Optional<AgentCall>> value) {
    continuing = once("continuing()", value);
    return this;
  }

  @Override
  public AgentStep<T> familyOtherThan(Ref<List<AgentCall>> value) {
    familyOtherThan = once("familyOtherThan()", value);
    return this;
  }

  @Override
  public AgentStep<T> critic(Critic<? super T> critic) {
    critics.add(critic);
    return this;
  }

  @Override
  public AgentStep<T> retries(int value) {
    critics.retries(value);
    return this;
  }

  @Override
  public AgentStep<T> timeout(Duration value) {
    timeout = timeoutOf(value);
    return this;
  }

  @Override
  public Ref<AgentCall> call() {
    return new ExprRef<>(callSlot);
  }

  @Override
  public Ref<Answered<T>> answered() {
    if (answered == null) {
      place.flow().drafting.requireOpen();
      attemptsSlot = extraSlot();
      answered = zip(call(), new ExprRef<List<AgentCall>>(attemptsSlot), Answered<T>::new);
    }
    return answered;
  }

  @Override
  Op op() {
    requireJson(output);
    if (prompt instanceof Expr.Constant text && ((String) text.value()).isBlank()) {
      problem("the agent has no prompt. Add .prompt(\"...\").");
    }
    if (readOnly && (mayWrite != null || !produces.equals(NOTHING))) {
      problem("readOnly() contradicts mayWrite() and produces(). Keep one.");
    }
    return new Op.Agent(
        output,
        prompt,
        ordered(data),
        roles,
        roleName,
        route,
        readOnly,
        keepAfterEdits,
        mayWrite,
        mayRun,
        new Op.Tools(List.copyOf(tools), List.copyOf(hostTools), maxTurns),
        produces,
        producesIf,
        images,
        skills,
        continuing,
        familyOtherThan,
        critics.freeze(),
        timeout,
        callSlot,
        attemptsSlot);
  }
}
