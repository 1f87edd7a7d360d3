package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Route;
import io.agentworkbench.templates.develop.answers.Ruling;
import io.agentworkbench.templates.develop.internal.documents.FindingsView;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Families;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Findings;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;

/**
 * Takes each disputed P0 or P1, alone, to a family that has had no part in it. With none left, Main
 * rules on the evidence. Nothing is put to a vote.
 */
record Escalation(Team team, Documents documents) implements Stage<Task, Task> {
  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    Ref<List<Point>> ruled =
        flow.<Point, Point>pipeline(
                "point",
                task.map(it -> it.results().findings().disputed()),
                (each, point) -> settle(each, task, point))
            .key(Point::id);
    return documents.publish(
        flow,
        task.zip(ruled, Escalation::entered),
        Page.REVIEW_ESCALATION,
        Page.REVIEW,
        Page.REVIEW_SECONDARY);
  }

  private Ref<Point> settle(Flow flow, Ref<Task> task, Ref<Point> point) {
    Ref<List<AgentCall>> parties = task.zip(point, Families::parties);
    Ref<List<Route>> routes =
        task.zip(
            parties,
            (it, calls) ->
                Families.untried(it.contract().setup().routesOf(Duty.ESCALATION_REVIEWER), calls));
    // Demanding a family blocks the run if none is found, so it is demanded only where one is
    // configured. Otherwise the answering model is checked afterwards.
    Ref<List<AgentCall>> demanded =
        routes.zip(
            parties, (all, calls) -> Families.knownIndependent(all, calls) ? calls : List.of());
    Ref<Optional<Answered<Ruling>>> outside =
        flow.when(
                "outside",
                routes.zip(parties, Families::mayBeIndependent),
                each ->
                    rule(each, "escalate", Duty.ESCALATION_REVIEWER, task, point)
                        .familyOtherThan(demanded)
                        .answered())
            .zip(
                parties,
                (given, calls) ->
                    given.filter(ruling -> Families.independent(ruling.call(), calls)));
    Ref<Optional<Answered<Ruling>>> byMain =
        flow.when(
            "no-family-left",
            outside.map(Optional::isEmpty),
            main -> rule(main, "rule", Duty.MAIN, task, point).answered());
    return point.zip(
        outside,
        byMain,
        (it, independent, own) -> {
          Answered<Ruling> ruling = independent.or(() -> own).orElseThrow();
          return it.withArbitration(
              new Point.Arbitration(ruling.value(), ruling.call(), own.isPresent()));
        });
  }

  private AgentStep<Ruling> rule(
      Flow flow, String id, Duty arbiter, Ref<Task> task, Ref<Point> point) {
    return team.delegate(
            flow.agent(id, Ruling.class), arbiter, task.map(Task::contract), "develop/escalate")
        .readOnly()
        .mayRun(task.map(it -> it.contract().yardsticks().checks()))
        .with("disputed point", point.map(FindingsView::dispute))
        .with(
            "diff of its file",
            task.zip(
                point, (it, disputed) -> it.diff().only(disputed.finding().file()::equals).patch()))
        .critic(
            Critic.<Ruling>check(
                "A ruling needs its reasoning and its evidence.",
                ruling -> !ruling.reasoning().isBlank() && !ruling.evidence().isBlank()));
  }

  private static Task entered(Task task, List<Point> ruled) {
    Findings findings = task.results().findings();
    for (Point point : ruled) {
      findings = findings.replacing(point);
    }
    return task.with(task.results().withFindings(findings));
  }
}
