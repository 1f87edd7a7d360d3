package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.RetroTriggers;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.math.BigDecimal;

/** Writes down what went wrong on the way, from the record. It costs no agent call. */
record Retro(Team team, Documents documents) implements Stage<Task, Task> {
  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    return flow.group(
        "retrospective",
        scope -> {
          Ref<BigDecimal> cost =
              scope
                  .task(
                      "cost",
                      Ref.done(),
                      BigDecimal.class,
                      (unused, context) -> context.run().spend().costUsd())
                  .repeatable();
          return documents.publish(
              scope,
              task.zip(
                  cost,
                  (it, usd) ->
                      it.with(
                          it.closing()
                              .withRetro(
                                  RetroTriggers.of(it, usd, team.settings().usualCostUsd())))),
              Page.RETRO);
        });
  }
}
