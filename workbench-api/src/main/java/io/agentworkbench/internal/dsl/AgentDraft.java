package io.agentworkbench.internal.dsl;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.internal.graph.CriticOp;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The settings of an agent step. */
final class AgentDraft<T> extends StepDraft<T> implements AgentStep<T> {
  private final Shape<T> output;
  private final Expr.Slot callSlot;
  private final Map<String, Expr> data = new LinkedHashMap<>();
  private final List<CriticOp> critics = new ArrayList<>();
  private Expr prompt = new Expr.Constant("");
  private @Nullable Role role;
  private Route route = Route.any();
  private boolean readOnly;
  private boolean keepAfterEdits;
  private @Nullable Expr mayWrite;
  private Expr mayRun = NOTHING;
  private Expr produces = NOTHING;
  private @Nullable Predicate<Object> producesIf;
  private Expr images = NOTHING;
  private Expr skills = NOTHING;
  private @Nullable Expr continuing;
  private Expr familyOtherThan = NOTHING;
  private @Nullable Integer retries;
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
  public AgentStep<T> role(Role defaults) {
    once("role()");
    defaults.instructions().ifPresent(this::requireNoRefIn);
    role = defaults;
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
  public AgentStep<T> continuing(Ref<AgentCall> value) {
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
    if (critic instanceof CriticOp known) {
      input(known.input());
      critics.add(known);
    } else {
      problem("a Critic must come from one of Critic's static methods.");
    }
    return this;
  }

  @Override
  public AgentStep<T> retries(int value) {
    once("retries()");
    if (value < 0) {
      problem("retries() cannot be negative.");
    }
    retries = value;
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
        role,
        route,
        readOnly,
        keepAfterEdits,
        mayWrite,
        mayRun,
        produces,
        producesIf,
        images,
        skills,
        continuing,
        familyOtherThan,
        List.copyOf(critics),
        retries,
        timeout,
        callSlot);
  }
}
