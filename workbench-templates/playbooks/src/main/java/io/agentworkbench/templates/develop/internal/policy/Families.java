package io.agentworkbench.templates.develop.internal.policy;

import io.agentworkbench.Answered;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Route;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Who may judge whose work: a model of another family. One of unknown family never counts. */
public final class Families {
  private Families() {}

  /**
   * Whether the configuration alone shows that the reviewer will be of the implementer's family.
   */
  public static boolean oneVendor(Setup setup) {
    Set<String> implementer =
        setup.routesOf(Duty.IMPLEMENTER).stream()
            .limit(1)
            .flatMap(route -> route.family().stream())
            .map(ModelFamilies::normalize)
            .collect(Collectors.toSet());
    return !implementer.isEmpty() && !mayDiffer(setup.routesOf(Duty.REVIEWER), implementer);
  }

  /** Whether one of the routes could still answer with a family that none of the calls had. */
  public static boolean mayBeIndependent(List<Route> routes, List<AgentCall> others) {
    return known(others) && mayDiffer(routes, of(others));
  }

  /** Whether one of the routes is configured with a family that none of the calls had. */
  public static boolean knownIndependent(List<Route> routes, List<AgentCall> others) {
    return mayBeIndependent(
        routes.stream().filter(route -> route.family().isPresent()).toList(), others);
  }

  /** Whether the model that really answered is of a known family that none of the others had. */
  public static boolean independent(AgentCall call, List<AgentCall> others) {
    return others.isEmpty()
        || (call.family().isPresent()
            && known(others)
            && Collections.disjoint(of(List.of(call)), of(others)));
  }

  /** The calls that a reviewer must differ from. Direct work that was kept is part of the diff. */
  public static List<AgentCall> authors(Task task) {
    return task.contract().yardsticks().familyWaiver().isPresent()
        ? List.of()
        : task.work().authors();
  }

  /**
   * The calls behind an answer, the accepted one last. One that was sent back has left its code
   * too, and may have been another model's.
   */
  public static List<AgentCall> behind(Answered<?> answer) {
    return Lists.plus(
        answer.attempts().stream()
            .filter(
                call -> call.family().isPresent() && !call.family().equals(answer.call().family()))
            .toList(),
        answer.call());
  }

  /**
   * The routes without those that have only ever answered these calls with one family, and would
   * again.
   */
  public static List<Route> untried(List<Route> routes, List<AgentCall> calls) {
    return routes.stream()
        .filter(
            route ->
                of(calls.stream()
                            .filter(
                                call ->
                                    call.route().runtime().equals(route.runtime())
                                        && call.route().model().equals(route.model()))
                            .toList())
                        .size()
                    != 1)
        .toList();
  }

  /** The calls that an arbiter must differ from: the implementers', and the disputing parties'. */
  public static List<AgentCall> parties(Task task, Point point) {
    return Lists.union(
        task.work().authors(),
        point.reports().stream().flatMap(report -> report.call().stream()).toList());
  }

  private static boolean mayDiffer(List<Route> routes, Set<String> taken) {
    return routes.stream()
        .anyMatch(
            route ->
                route.family().map(ModelFamilies::normalize).filter(taken::contains).isEmpty());
  }

  private static boolean known(List<AgentCall> calls) {
    return calls.stream().allMatch(call -> call.family().isPresent());
  }

  private static Set<String> of(List<AgentCall> calls) {
    return calls.stream()
        .flatMap(call -> call.family().stream())
        .map(ModelFamilies::normalize)
        .collect(Collectors.toSet());
  }
}
