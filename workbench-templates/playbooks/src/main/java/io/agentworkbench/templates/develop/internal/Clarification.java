package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.develop.internal.answers.Ambiguity;
import io.agentworkbench.templates.develop.internal.answers.Explanation;
import io.agentworkbench.templates.develop.internal.answers.TaskType;
import io.agentworkbench.templates.develop.internal.documents.ReviewPackage;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.stream.Stream;

/** Takes to the user only what matters, and what the code and docs cannot settle. */
final class Clarification {
  private Clarification() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "clarification",
        task,
        known -> !material(known.brief().ambiguities()).isEmpty() || !leftOpen(known).isEmpty(),
        scope -> {
          Ref<List<Ambiguity>> fromIntake =
              task.map(known -> material(known.brief().ambiguities()));
          Ref<List<Ambiguity>> open =
              scope.branch(
                  "researched",
                  task.map(known -> known.repoNotes().isPresent() || known.webNotes().isPresent()),
                  yes ->
                      kit.consult(yes, "triage", Explanation.class, Crew.MAIN, task)
                          .with("ambiguities", fromIntake)
                          .with("open questions", task.map(Clarification::leftOpen))
                          .map(Explanation::ambiguities),
                  no -> fromIntake);
          return kit.publish(scope, askUser(scope, task, open));
        });
  }

  /**
   * Main answers the developer. If that uncovers an ambiguity, the user's reply starts new work.
   */
  static Ref<Task> forDeveloper(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "developer-question",
        task,
        known -> known.next() == Task.Next.EXPLAIN,
        scope -> {
          Ref<String> question = task.map(known -> known.developerReplies().getLast().text());
          Ref<Explanation> answer = explain(scope, kit, task, question);
          Ref<Task> explained =
              task.zip(
                  question,
                  answer,
                  (known, asked, given) ->
                      known.withExplanations(
                          Lists.plus(
                              known.explanations(),
                              new Exchange(asked, given.explanation(), Crew.MAIN.id()))));
          return askUser(scope, kit.publish(scope, explained), answer.map(Explanation::ambiguities))
              .zip(
                  answer,
                  (known, given) ->
                      material(given.ambiguities()).isEmpty()
                          ? known.withNext(Task.Next.ACCEPT)
                          : DeveloperReview.reopened(known, "the user settled an ambiguity"));
        });
  }

  /** Main's answer to a person's question about the task. */
  static Ref<Explanation> explain(Flow flow, Kit kit, Ref<Task> task, Ref<String> question) {
    return kit.consult(flow, "explain", Explanation.class, Crew.MAIN, task)
        .with("question", question)
        .with("earlier questions", task.map(ReviewPackage::answers))
        .with("handoff", task.map(Task::handoff))
        .with("diff", task.map(known -> known.evidence().map(seen -> seen.diff().patch())));
  }

  private static Ref<Task> askUser(Flow flow, Ref<Task> task, Ref<List<Ambiguity>> ambiguities) {
    Ref<List<Exchange>> replies =
        flow.pipeline(
            "ambiguity",
            ambiguities.map(Clarification::material),
            (Flow each, Ref<Ambiguity> ambiguity) ->
                each.ask("question", ambiguity.map(Ambiguity::question), Shape.of(String.class))
                    .showing("why it is open", ambiguity.map(Ambiguity::whyUnsettled))
                    .reply()
                    .zip(
                        ambiguity,
                        (reply, asked) ->
                            new Exchange(asked.question(), reply.text(), reply.by())));
    return task.zip(
        replies,
        (known, given) -> known.withClarifications(Lists.union(known.clarifications(), given)));
  }

  private static List<Ambiguity> material(List<Ambiguity> ambiguities) {
    return ambiguities.stream().filter(Ambiguity::needsUser).toList();
  }

  /** What research could not answer, where further work depends on it. */
  private static List<String> leftOpen(Task task) {
    return Stream.concat(task.repoNotes().stream(), task.webNotes().stream())
        .filter(notes -> task.type() != TaskType.RESEARCH)
        .flatMap(notes -> notes.openQuestions().stream())
        .toList();
  }
}
