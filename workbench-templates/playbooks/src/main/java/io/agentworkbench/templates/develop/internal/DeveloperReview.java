package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.answers.Explanation;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.documents.ReviewPackage;
import io.agentworkbench.templates.develop.internal.policy.Outcomes;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Asks the developer, and accepts only the tree that was verified. */
record DeveloperReview(Team team, Documents documents) implements Stage<Task, Task> {
  /** Every further round needs a question from a person, so this only has to be generous. */
  private static final int MAX_QUESTIONS = 50;

  /** The replies that the task has taken in, by the time that this tree is verified. */
  private record Heard(String steps, Optional<String> tree, List<Reply> replies) {}

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    return flow.loop("asking", heard(flow, task), this::ask)
        .until(it -> it.acceptance().approval().isPresent() || it.workIsDue())
        .maxRounds(MAX_QUESTIONS);
  }

  /**
   * An edit by hand has the steps before this one run again, which withdraws their question. A
   * request for changes that was its reply still stands.
   */
  private static Ref<Task> heard(Flow flow, Ref<Task> task) {
    Ref<Heard> heard =
        task.map(
            it ->
                new Heard(
                    it.contract().setup().steps(),
                    it.results().evidence().map(seen -> seen.diff().tree()),
                    it.acceptance().replies()));
    return task.zip(
        flow.task("unheard", heard, Shape.listOf(Reply.class), DeveloperReview::unheard)
            .repeatable(),
        (it, replies) -> {
          Task told = it;
          for (Reply reply : replies) {
            told = replied(told, reply);
          }
          return told;
        });
  }

  private static List<Reply> unheard(Heard heard, ActionContext context) {
    List<Reply> requests =
        context.run().replies().stream()
            .filter(
                replied ->
                    replied.question().step().startsWith(heard.steps())
                        && StepPaths.matches(replied.question().step(), Outcomes.DEVELOPER_REVIEW))
            .map(RunResult.Replied::reply)
            .filter(reply -> reply.kind() == Reply.Kind.CHANGES_WANTED)
            .collect(Collectors.toCollection(ArrayList::new));
    heard.replies().forEach(requests::remove);
    return requests;
  }

  /** An edit since the checks, by anyone, voids them along with the reviews and the approval. */
  Ref<Task> seal(Flow flow, Ref<Task> task) {
    Ref<Optional<String>> verified =
        task.map(it -> it.results().evidence().map(seen -> seen.diff().tree()));
    Ref<Boolean> edited =
        flow.when(
                "measured",
                verified.map(Optional::isPresent),
                look ->
                    look.task(
                            "final-tree",
                            verified,
                            Boolean.class,
                            (tree, context) ->
                                !context.workspace().changesSince(tree.orElseThrow()).isEmpty())
                        .check())
            .map(found -> found.orElse(false));
    Ref<Task> sealed =
        task.zip(
            edited,
            (it, changed) -> (changed ? it.nextVersion() : it).with(it.acceptance().seal(changed)));
    return documents.publish(
        flow, new ChecksInForce(team.settings()).of(flow, "sealed", sealed), Page.DECISIONS);
  }

  private Ref<Task> ask(Flow flow, Ref<Task> task) {
    Ref<Reply> reply =
        flow.approval(Outcomes.DEVELOPER_REVIEW)
            .mayRefuse()
            .question(
                task.map(
                    it ->
                        "Developer review is required (%s). Approve, ask for changes, or ask a question."
                            .formatted(ReviewRequirement.of(it.contract()).reason())))
            .showing("diff", task.map(it -> patch(it).orElse("")))
            .showing("package", documents.publish(flow, task).map(ReviewPackage::text))
            .showing(
                "your questions",
                task.map(it -> ReviewPackage.answers(it.acceptance().explanations())))
            .boundToWorkspace();
    return flow.update(
        "question",
        task.zip(reply, DeveloperReview::replied),
        it -> it.acceptance().approval().isEmpty() && !it.workIsDue(),
        this::explain);
  }

  private static Task replied(Task task, Reply reply) {
    Task noted = task.with(task.acceptance().replied(reply));
    return reply.kind() == Reply.Kind.CHANGES_WANTED
        ? noted
            .with(task.contract().requesting(reply.text()))
            .reopened("the developer asked for changes")
        : noted;
  }

  /** Main answers. If that uncovers an ambiguity, the user's reply starts new work. */
  private Ref<Task> explain(Flow flow, Ref<Task> task) {
    Ref<String> question = task.map(it -> it.acceptance().replies().getLast().text());
    Ref<Explanation> answer =
        team.consult(flow, "explain", Explanation.class, Duty.MAIN, task.map(Task::contract))
            .with("question", question)
            .with(
                "earlier questions",
                task.map(it -> ReviewPackage.answers(it.acceptance().explanations())))
            .with("handoff", task.map(it -> it.work().handoff()))
            .with("diff", task.map(DeveloperReview::patch));
    Ref<Task> explained =
        documents.publish(
            flow,
            task.zip(
                question,
                answer,
                (it, asked, given) ->
                    it.with(
                        it.acceptance()
                            .explained(new Exchange(asked, given.explanation(), Duty.MAIN.id())))));
    return explained.zip(
        Clarification.askUser(flow, answer.map(Explanation::ambiguities)),
        (it, settled) ->
            settled.isEmpty()
                ? it
                : it.with(it.contract().clarified(settled))
                    .reopened("the user settled an ambiguity"));
  }

  private static Optional<String> patch(Task task) {
    return task.results().evidence().map(seen -> seen.diff().patch());
  }
}
