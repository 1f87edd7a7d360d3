package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.RetroTriggers;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.math.BigDecimal;

/** Writes down what went wrong on the way, from the record. It costs no agent call. */
final class Retro {
  private static final Action<String, BigDecimal> COST =
      Action.of(
          "cost",
          String.class,
          BigDecimal.class,
          (unused, context) -> context.run().spend().costUsd());

  private Retro() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    BigDecimal usual = kit.settings().usualCostUsd();
    return flow.group(
        "retrospective",
        scope ->
            kit.publish(
                scope,
                task.zip(
                    scope.task("cost", COST, Ref.of("")).repeatable(),
                    (known, cost) -> known.withRetro(RetroTriggers.of(known, cost, usual))),
                Page.RETRO));
  }
}
