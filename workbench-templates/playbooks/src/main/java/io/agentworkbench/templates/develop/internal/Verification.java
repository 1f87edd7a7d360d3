package io.agentworkbench.templates.develop.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.RepairPolicy;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Handoffs;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Markup;
import java.util.stream.Stream;

/**
 * Has an L2 change checked and examined. What is open goes back to the same implementer, twice at
 * most.
 */
record Verification(Team team, Documents documents)
    implements Stage<Task, Task>, RepairPolicy<Task> {
  private static final int MAX_ROUNDS = 2;

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    Ref<Task> ready = new Measurement(team, documents).withChecks(flow, task);
    return Repair.rounds(flow, ready, this, ready.map(it -> MAX_ROUNDS - it.work().fixRounds()));
  }

  @Override
  public Change change(Ref<Task> task) {
    return new Measurement(team, documents).change(task.map(Task::contract));
  }

  @Override
  public Ref<Task> judge(Flow flow, Ref<Task> task, Ref<Evidence> evidence) {
    task = new Measurement(team, documents).enter(flow, task, evidence);
    task =
        flow.update(
            "visual",
            task,
            it -> Needs.browser(it.contract()),
            new VisualMatch(team, documents)::verify);
    task =
        flow.update(
            "examination",
            task,
            it -> it.results().evidence().orElseThrow().reviewable() && Needs.examination(it),
            (scope, it) ->
                new Examination(team, documents)
                    .define(scope, FamilyWaiver.beforeReview(scope, it)));
    task = new Trying(team.settings()).define(flow, task);
    return new ChecksInForce(team.settings()).of(flow, "judged", task);
  }

  /** An unsettled dispute is nothing that the implementer could mend. */
  @Override
  public boolean sendsBack(Task task) {
    return !task.results().outdated()
        && !task.results().findings().unsettled()
        && !faults(task).isEmpty();
  }

  @Override
  public Ref<Task> mend(Flow flow, Ref<Task> task) {
    flow.notify("sent-back", task.map(Verification::faults));
    Ref<Task> counted =
        task.map(
            it ->
                it.with(
                    it.work()
                        .withFixRounds(it.work().fixRounds() + 1)
                        .withAllFixRounds(it.work().allFixRounds() + 1)));
    return new ChecksInForce(team.settings())
        .of(
            flow,
            "mended",
            new Implementation(team, documents).write(flow, counted, Implementation.Job.FIX));
  }

  /**
   * An objection is owed an answer, and a new risk its examiner, whether or not the code has
   * changed.
   */
  @Override
  public boolean hasNews(Task task) {
    return !task.results().outdated()
        && (!task.results().findings().disputed().isEmpty()
            || Handoffs.corrected(task)
            || Needs.secondaryReviewStill(task)
            || Needs.testerStill(task));
  }

  private static String faults(Task task) {
    return Stream.of(
            task.results().findings().open().stream().map(point -> point.finding().headline()),
            task.results().failedChecks().stream()
                .map(check -> Markup.code(check.command()) + " fails."),
            task.results().brokenRules().stream(),
            task.results().walkthroughErrors().stream().map(error -> "Walkthrough: " + error),
            task.results().failedItems().stream(),
            Criteria.unmet(task).stream().map(criterion -> criterion.id() + " is not met."))
        .flatMap(faults -> faults)
        .distinct()
        .collect(joining(" "));
  }
}
