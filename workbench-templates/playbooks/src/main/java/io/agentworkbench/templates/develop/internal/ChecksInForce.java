package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Results;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes in the checks that the user has configured. They are read at several places, each of which
 * keeps what it read once someone has worked with that. So other checks apply from where the run
 * stands, and the work and findings before that stay as they were.
 */
record ChecksInForce(Settings settings) {
  private static final Shape<List<String>> LINES = Shape.listOf(String.class);
  private static final Action<List<String>, List<String>> TAKE =
      Action.of("checks-in-force", LINES, LINES, (lines, context) -> lines);
  private static final Action<String, Stop> RECHECK =
      Action.of("recheck", String.class, Stop.class, ChecksInForce::stop);

  /** The run has come to a red check on this tree, perhaps not for the first time. */
  private record Stop(String tree, boolean again) {}

  Ref<Contract> ofContract(Flow flow, String id, Ref<Contract> contract) {
    return contract.zip(
        flow.task(id + "-checks", TAKE, contract.map(this::configured))
            .repeatable()
            .keepOncePassed(),
        (it, lines) -> it.withYardsticks(it.yardsticks().configuring(lines)));
  }

  /**
   * Other checks outdate what was measured, and renew the fix rounds that the old ones have used.
   */
  Ref<Task> of(Flow flow, String id, Ref<Task> task) {
    return task.zip(
        ofContract(flow, id, task.map(Task::contract)),
        (it, now) ->
            now.yardsticks().checks().equals(it.contract().yardsticks().checks())
                    || it.results().evidence().isEmpty()
                    || !Needs.checks(now)
                ? it.with(now)
                : it.with(now)
                    .with(it.work().withFixRounds(0))
                    .with(dropping(it.results(), now.yardsticks().checks()))
                    .toBeMeasuredAgain());
  }

  private static Results dropping(Results results, List<String> inForce) {
    return results.withDroppedChecks(
        Stream.concat(
                results.droppedChecks().stream(),
                results.failedChecks().stream().map(CheckRun.Result::command))
            .filter(command -> !inForce.contains(command))
            .distinct()
            .toList());
  }

  /**
   * A plain resume reuses a red result, lest it pass by luck. One from the step "recheck" has the
   * checks run again, and nothing before them.
   */
  static Ref<Task> recheck(Flow flow, Ref<Task> task) {
    return flow.update(
        "red",
        task,
        it -> !it.results().outdated() && !it.results().failedChecks().isEmpty(),
        (red, it) ->
            it.zip(
                red.task("recheck", RECHECK, it.map(each -> each.diff().tree())).repeatable(),
                (each, stop) -> stop.again() ? each.toBeMeasuredAgain() : each));
  }

  private static Stop stop(String tree, ActionContext context) {
    return new Stop(
        tree,
        context.run().taskValues().stream()
            .anyMatch(
                earlier ->
                    earlier.step().equals(context.step())
                        && earlier.value().path("tree").asText().equals(tree)));
  }

  private List<String> configured(Contract contract) {
    List<String> checks =
        Stream.of(contract.request().checks(), settings.checks(), contract.setup().proposedChecks())
            .map(lines -> lines.stream().filter(line -> !line.isBlank()).toList())
            .filter(lines -> !lines.isEmpty())
            .findFirst()
            .orElse(List.of());
    return Lists.union(checks, settings.additions().checks());
  }
}
