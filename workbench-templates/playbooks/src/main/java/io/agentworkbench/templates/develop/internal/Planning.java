package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.internal.answers.Plan;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;

/**
 * Main or the expert plans, and plans again if the user rejects a decision that the plan rests on.
 */
final class Planning {
  private static final int MAX_PLANS = 5;

  private record Draft(Task task, boolean stands) {}

  private Planning() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "planning",
        task,
        known -> known.next() == Task.Next.WORK && Needs.plan(known),
        scope ->
            scope
                .<Draft>loop(
                    "draft",
                    task.map(known -> new Draft(known, false)),
                    (round, last) -> draft(round, kit, last.map(Draft::task)))
                .until(Draft::stands)
                .maxRounds(MAX_PLANS)
                .map(Draft::task));
  }

  private static Ref<Draft> draft(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Task> planned =
        flow.<Task>branch(
                "major",
                task.map(Needs::expertPlanner),
                yes -> plan(yes, kit, Crew.EXPERT, task),
                no -> plan(no, kit, Crew.MAIN, task))
            .map(
                known -> known.withPlanDocument(known.planDocument() || Needs.planDocument(known)));
    return Decisions.settle(flow, kit, kit.publish(flow, planned, Page.PLAN))
        .zip(
            task,
            (after, before) -> new Draft(after, Decisions.newlyRejected(before, after).isEmpty()));
  }

  private static Ref<Task> plan(Flow flow, Kit kit, Crew role, Ref<Task> task) {
    return task.zip(
        kit.consult(flow, "plan", Plan.class, role, task)
            .critic(Critic.<Plan>judge(answer -> Grants.usable(answer.additionalPaths()))),
        (known, plan) ->
            known
                .withPlan(plan)
                .withWantedPaths(Lists.union(Grants.scope(known), plan.additionalPaths()))
                .atStake(plan.concerns())
                .proposing(role.id(), plan.decisions()));
  }
}
