package io.agentworkbench.templates.develop.internal;

import static java.util.function.Predicate.not;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.templates.develop.internal.answers.Handoff;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.PathPatterns;
import java.util.List;

/** A writer that cannot finish inside its allowed paths gets more only from the user. */
final class MorePaths {
  private MorePaths() {}

  static Ref<Task> askIfNeeded(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "scope",
        task,
        known -> !needed(known).isEmpty(),
        scope -> {
          Ref<Reply> reply =
              scope
                  .approval("more-paths")
                  .mayRefuse()
                  .question(
                      task.map(
                          known ->
                              question(known) + " Approve, or reject and say how to do without."))
                  .showing("why", task.map(Task::summary));
          return Permission.run(scope, kit, task.zip(reply, MorePaths::replied));
        });
  }

  private static List<String> needed(Task task) {
    return task.handoff()
        .filter(handoff -> handoff.status() == Handoff.Status.NEEDS_DECISION)
        .map(Handoff::neededPaths)
        .orElse(List.of());
  }

  private static String question(Task task) {
    return "May the task also change " + String.join(", ", needed(task)) + "?";
  }

  private static Task replied(Task task, Reply reply) {
    String response = ((reply.approved() ? "Yes. " : "No. ") + reply.text()).strip();
    Task told =
        task.withClarifications(
            Lists.plus(task.clarifications(), new Exchange(question(task), response, reply.by())));
    return reply.approved()
        ? told.withWantedPaths(Lists.union(Grants.scope(task), needed(task)))
            .withWithheld(
                task.withheld().stream()
                    .filter(not(PathPatterns.of(needed(task))::contains))
                    .toList())
        : told;
  }
}
