package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Route;
import io.agentworkbench.templates.develop.internal.answers.Ruling;
import io.agentworkbench.templates.develop.internal.documents.FindingsView;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Families;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Ledger;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;

/**
 * Takes each disputed P0 or P1, alone, to a family that has had no part in it. With none left, Main
 * rules on the evidence. Nothing is put to a vote.
 */
final class Escalation {
  private Escalation() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "escalation",
        task,
        known -> !known.ledger().disputed().isEmpty(),
        scope -> {
          Ref<List<Point>> ruled =
              scope
                  .<Point, Point>pipeline(
                      "point",
                      task.map(known -> known.ledger().disputed()),
                      (each, point) -> settle(each, kit, task, point))
                  .key(Point::id);
          return kit.publish(
              scope,
              task.zip(ruled, Escalation::entered),
              Page.REVIEW_ESCALATION,
              Page.REVIEW,
              Page.REVIEW_SECONDARY);
        });
  }

  private static Ref<Point> settle(Flow flow, Kit kit, Ref<Task> task, Ref<Point> point) {
    Ref<List<AgentCall>> parties = task.zip(point, Families::parties);
    Ref<List<Route>> routes = task.map(known -> known.setup().routesOf(Crew.ESCALATION_REVIEWER));
    Ref<Optional<Point.Arbitration>> outside =
        flow.when(
                "outside",
                routes.zip(parties, Families::mayBeIndependent),
                each -> {
                  // Demanding a family blocks the run if none is found, so it is demanded only
                  // where one is configured. Otherwise the answering model is checked afterwards.
                  AgentStep<Ruling> step =
                      rule(each, "escalate", kit, Crew.ESCALATION_REVIEWER, task, point)
                          .familyOtherThan(
                              routes.zip(
                                  parties,
                                  (all, calls) ->
                                      Families.knownIndependent(all, calls)
                                          ? calls
                                          : List.<AgentCall>of()));
                  return step.zip(
                      step.call(), (ruling, call) -> new Point.Arbitration(ruling, call, false));
                })
            .zip(
                parties,
                (given, calls) ->
                    given.filter(arbitration -> Families.independent(arbitration.call(), calls)));
    Ref<Point.Arbitration> arbitration =
        flow.branch(
            "independent",
            outside.map(Optional::isPresent),
            yes -> outside.map(Optional::orElseThrow),
            no -> {
              AgentStep<Ruling> step = rule(no, "rule", kit, Crew.MAIN, task, point);
              return step.zip(
                  step.call(), (ruling, call) -> new Point.Arbitration(ruling, call, true));
            });
    return point.zip(arbitration, Point::withArbitration);
  }

  private static AgentStep<Ruling> rule(
      Flow flow, String id, Kit kit, Crew role, Ref<Task> task, Ref<Point> point) {
    return kit.delegate(flow.agent(id, Ruling.class), role, task, "develop/escalate")
        .readOnly()
        .mayRun(task.map(Task::checks))
        .with("disputed point", point.map(FindingsView::dispute))
        .with(
            "diff of its file",
            task.zip(
                point,
                (known, disputed) -> known.diff().only(disputed.finding().file()::equals).patch()))
        .critic(
            Critic.<Ruling>check(
                "A ruling needs its reasoning and its evidence.",
                ruling -> !ruling.reasoning().isBlank() && !ruling.evidence().isBlank()));
  }

  private static Task entered(Task task, List<Point> ruled) {
    Ledger ledger = task.ledger();
    for (Point point : ruled) {
      ledger = ledger.replacing(point);
    }
    return task.withLedger(ledger);
  }
}
