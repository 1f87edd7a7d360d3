package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Acceptance;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.Checklist;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Optional;

/** Has the criteria about a page or a window tried, once nothing else sends this version back. */
record Trying(Settings settings) implements Stage<Task, Task> {
  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    Ref<Task> untried = task.map(it -> it.with(it.results().withTried(standing(it))));
    return settings
        .product()
        .map(
            product ->
                flow.update("trying", untried, Trying::due, (scope, it) -> run(scope, it, product)))
        .orElse(untried);
  }

  /** A second trial of the same files would be paid twice, and could pass only by luck. */
  private static Optional<AcceptanceReport> standing(Task task) {
    return task.results()
        .tried()
        .filter(report -> report.tree().equals(task.diff().tree()))
        .filter(
            report ->
                report.results().stream()
                    .map(it -> it.item().id())
                    .toList()
                    .equals(
                        Criteria.toTry(task.contract()).stream().map(Checklist.Item::id).toList()));
  }

  private static boolean due(Task task) {
    return task.results().tried().isEmpty()
        && !Criteria.toTry(task.contract()).isEmpty()
        && Rule.CHECKS.judge(task).passed()
        && Rule.FINDINGS.judge(task).passed()
        && Criteria.unmet(task).isEmpty();
  }

  private Ref<Task> run(Flow flow, Ref<Task> task, Product product) {
    String prompt = settings.texts().prompt("blocks/acceptance");
    return task.zip(
        Acceptance.of(product)
            .briefing(
                agent ->
                    agent
                        .role(Duty.TESTER.defaults())
                        .prompt(prompt)
                        .timeout(settings.timeBudget()))
            .run(
                flow,
                Acceptance.NAME,
                task.map(it -> new Checklist(Criteria.toTry(it.contract())))),
        (it, report) -> it.with(it.results().withTried(report)));
  }
}
