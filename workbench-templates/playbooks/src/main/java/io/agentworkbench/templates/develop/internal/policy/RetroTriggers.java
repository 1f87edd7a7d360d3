package io.agentworkbench.templates.develop.internal.policy;

import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What makes a task worth a retrospective. */
public final class RetroTriggers {
  private RetroTriggers() {}

  /** A sentence for each trigger; none for a task that went as it should. */
  public static List<String> of(Task task, BigDecimal costUsd, BigDecimal usualCostUsd) {
    List<String> triggers = new ArrayList<>();
    if (task.work().allFixRounds() > 1) {
      triggers.add(
          "Repeated failure: the change went through "
              + task.work().allFixRounds()
              + " fix rounds.");
    }
    if (task.work().direct().isPresent() && task.contract().level() == Level.L2) {
      triggers.add(
          "Wrong routing: it began as direct work and ended as "
              + task.contract().stakes().history().getLast()
              + ".");
    }
    if (task.work().writers().stream()
        .anyMatch(call -> call.role().equals(Optional.of(Duty.EXPERT.id())))) {
      triggers.add("Wrong routing: the implementer was stuck, and the expert took over.");
    }
    if (costUsd.compareTo(usualCostUsd) > 0) {
      triggers.add(
          "Unusual cost: $%s, where up to $%s is usual."
              .formatted(costUsd.toPlainString(), usualCostUsd.toPlainString()));
    }
    if (task.results().evidence().filter(evidence -> !evidence.strays().isEmpty()).isPresent()) {
      triggers.add("Conflict: the checks wrote to files outside the task.");
    }
    if (task.acceptance().sentBack()) {
      triggers.add(
          "Delivery gap: the gate was open, and the developer still had to ask for changes.");
    }
    return triggers;
  }
}
