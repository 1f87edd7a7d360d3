package io.agentworkbench.templates.develop.internal;

import static java.util.function.Predicate.not;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Scope;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;

/** A writer that cannot finish inside its allowed paths gets more only from the user. */
record MorePaths(Team team, Documents documents) implements Stage<Task, Task> {
  static List<String> needed(Task task) {
    return task.work()
        .handoff()
        .filter(handoff -> handoff.status() == Handoff.Status.NEEDS_DECISION)
        .map(Handoff::neededPaths)
        .orElse(List.of());
  }

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    Ref<Reply> reply =
        flow.approval("more-paths")
            .mayRefuse()
            .question(
                task.map(it -> question(it) + " Approve, or reject and say how to do without."))
            .showing("why", task.map(Task::summary));
    return documents
        .onContract(team, Permission::new)
        .define(flow, task.zip(reply, MorePaths::replied));
  }

  private static String question(Task task) {
    return "May the task also change " + String.join(", ", needed(task)) + "?";
  }

  private static Task replied(Task task, Reply reply) {
    String response = ((reply.approved() ? "Yes. " : "No. ") + reply.text()).strip();
    Contract told =
        task.contract().clarified(List.of(new Exchange(question(task), response, reply.by())));
    Scope wider =
        told.scope()
            .widened(needed(task))
            .withWithheld(
                told.scope().withheld().stream()
                    .filter(not(PathPatterns.of(needed(task))::contains))
                    .toList());
    return task.with(reply.approved() ? told.withScope(wider) : told);
  }
}
