package io.agentworkbench.testing.internal;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.agentworkbench.Action;
import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.graph.CriticOp;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.text.StepPaths;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The steps that a workflow defines, each under a path that names its forks and cases. */
public final class Outline {
  private final Workflow<?, ?> workflow;
  private final Map<String, StepView> steps = new LinkedHashMap<>();

  public Outline(Workflow<?, ?> workflow) {
    this.workflow = workflow;
    add("", workflow.steps());
  }

  private void add(String prefix, List<StepView> scope) {
    for (StepView step : scope) {
      String path = prefix + StepPaths.escape(step.id());
      steps.put(path, step);
      step.scopes().forEach((name, inner) -> add(path + suffix(step, name) + "/", inner));
    }
  }

  private static String suffix(StepView step, String scope) {
    return switch (step.kind()) {
      case PARALLEL, RACE, APPROVAL -> "[" + StepPaths.escape(scope) + "]";
      case BRANCH -> "#" + StepPaths.escape(scope);
      default -> "";
    };
  }

  public String workflow() {
    return workflow.name();
  }

  public Map<String, StepView> steps() {
    return Collections.unmodifiableMap(steps);
  }

  /** The defined step that a step of a run is one run of. Those that scripts make have none. */
  public Optional<String> defined(String path) {
    String prefix = "";
    String found = "";
    for (String segment : Splitter.on('/').split(path)) {
      found = prefix + StepPaths.plain(segment);
      StepView step = steps.get(found);
      if (step == null) {
        return Optional.empty();
      }
      boolean named = !suffix(step, "").isEmpty();
      prefix = (named ? prefix + segment : found) + "/";
    }
    return Optional.of(found);
  }

  /**
   * Why the name can mean no step of these kinds, or of any if none is given. A mistyped name would
   * otherwise prove any claim that a step did not run.
   */
  public Optional<String> mistake(String name, StepKind... kinds) {
    if (steps.values().stream().anyMatch(Outline::makesSteps)) {
      return Optional.empty();
    }
    List<String> known =
        steps.entrySet().stream()
            .filter(step -> kinds.length == 0 || List.of(kinds).contains(step.getValue().kind()))
            .map(step -> StepPaths.plain(step.getKey()))
            .distinct()
            .toList();
    if (known.stream()
        .anyMatch(
            path ->
                StepPaths.matches(path, name) || StepPaths.matches(path, StepPaths.plain(name)))) {
      return Optional.empty();
    }
    String kind =
        Stream.of(kinds)
            .map(one -> one.name().toLowerCase(Locale.ROOT) + " ")
            .collect(joining("or "));
    return Optional.of(
        "The workflow '%s' has no %sstep '%s'. It has %s."
            .formatted(workflow.name(), kind, name, known.isEmpty() ? "none" : Texts.list(known)));
  }

  private static boolean makesSteps(StepView step) {
    return step.kind() == StepKind.SCRIPT
        || (step.kind() == StepKind.CALL && step.scopes().isEmpty());
  }

  /** Whether the name means a step whose action or tools a person may be asked about. */
  public boolean mayNeedApproval(String name) {
    return steps.entrySet().stream()
        .filter(step -> StepPaths.matches(StepPaths.plain(step.getKey()), StepPaths.plain(name)))
        .anyMatch(
            step ->
                switch (((Node) step.getValue()).op()) {
                  case Op.Agent agent ->
                      !agent.tools().equals(Op.Tools.NONE)
                          || !agent.roles().isEmpty()
                          || agent.roleName() != null;
                  case Op.Task task -> task.action() == null || task.action().needsApproval();
                  default -> false;
                });
  }

  /**
   * Whether an agent step is given a tool of this name, or may be by a script. Roles are left
   * aside.
   */
  public boolean givesTool(String name) {
    return steps.values().stream()
        .anyMatch(
            step ->
                makesSteps(step)
                    || (((Node) step).op() instanceof Op.Agent agent
                        && (agent.tools().registered().contains(name)
                            || agent.tools().actions().stream()
                                .map(Action::name)
                                .anyMatch(name::equals))));
  }

  /** Whether an agent of it plays a role, to which the host may give tools. */
  public boolean hasRoles() {
    return steps.values().stream()
        .map(step -> ((Node) step).op())
        .anyMatch(
            op ->
                op.critics().all().stream().anyMatch(CriticOp.Agent.class::isInstance)
                    || (op instanceof Op.Agent agent
                        && (!agent.roles().isEmpty() || agent.roleName() != null)));
  }
}
