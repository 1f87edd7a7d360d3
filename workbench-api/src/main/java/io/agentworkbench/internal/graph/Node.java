package io.agentworkbench.internal.graph;

import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One step: what all steps have, and in {@code op} what its kind adds.
 *
 * @param segment the id as it stands in a path
 * @param slot where its value goes
 */
public record Node(
    String id,
    String segment,
    StepKind kind,
    Optional<String> phase,
    String source,
    Expr.Slot slot,
    Op op)
    implements StepView {
  @Override
  public Optional<String> prompt() {
    return op instanceof Op.Agent agent && agent.prompt() instanceof Expr.Constant text
        ? Optional.of((String) text.value())
        : Optional.empty();
  }

  @Override
  public Optional<String> role() {
    return op instanceof Op.Agent agent && agent.roleName() == null
        ? agent.roles().stream().findFirst().map(Role::name)
        : Optional.empty();
  }

  @Override
  public Map<String, List<StepView>> scopes() {
    if (op instanceof Op.Call call && call.workflow() instanceof Expr.Constant fixed) {
      return Map.of("", ((Workflow<?, ?>) fixed.value()).steps());
    }
    Map<String, List<StepView>> views = new LinkedHashMap<>();
    op.bodies().forEach((name, scope) -> views.put(name, List.copyOf(scope.nodes())));
    return Collections.unmodifiableMap(views);
  }

  @Override
  public String toString() {
    return kind + " " + id;
  }
}
