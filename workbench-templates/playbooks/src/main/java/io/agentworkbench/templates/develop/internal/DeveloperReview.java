package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.answers.Explanation;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.documents.ReviewPackage;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.policy.Outcomes;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Exchange;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Optional;

/** Asks the developer, and accepts only the tree that was verified. */
record DeveloperReview(Team team, Documents documents) implements Stage<Task, Task> {
  /** Every further round needs a question from a person, so this only has to be generous. */
  private static final int MAX_QUESTIONS = 50;

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    return flow.loop("asking", task, this::ask)
        .until(it -> it.acceptance().approval().isPresent() || it.workIsDue())
        .maxRounds(MAX_QUESTIONS);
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
    return documents.publish(
        flow,
        task.zip(edited, (it, changed) -> it.with(it.acceptance().seal(changed))),
        Page.DECISIONS);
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
            .showing("package", documents.publish(flow, task).map(ReviewPackage::text))
            .showing("diff", task.map(it -> patch(it).orElse("")))
            .showing("your questions", task.map(ReviewPackage::answers))
            .boundToWorkspace();
    return flow.update(
        "question",
        task.zip(reply, DeveloperReview::replied),
        it -> it.acceptance().approval().isEmpty() && !it.workIsDue(),
        this::explain);
  }

  private static Task replied(Task task, Reply reply) {
    Task noted = task.with(task.acceptance().replied(reply));
    Contract contract = task.contract();
    return reply.kind() == Reply.Kind.CHANGES_WANTED
        ? reopened(
            noted.with(
                contract.withChangesWanted(Lists.plus(contract.changesWanted(), reply.text()))),
            "the developer asked for changes")
        : noted;
  }

  /** Main answers. If that uncovers an ambiguity, the user's reply starts new work. */
  private Ref<Task> explain(Flow flow, Ref<Task> task) {
    Ref<String> question = task.map(it -> it.acceptance().replies().getLast().text());
    Ref<Explanation> answer =
        team.consult(flow, "explain", Explanation.class, Duty.MAIN, task.map(Task::contract))
            .with("question", question)
            .with("earlier questions", task.map(ReviewPackage::answers))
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
                : reopened(
                    it.with(it.contract().clarified(settled)), "the user settled an ambiguity"));
  }

  /** Sends the task back to work, with its fix rounds renewed. Main does not get a second try. */
  private static Task reopened(Task task, String why) {
    Contract contract = task.contract().revised();
    return task.with(Needs.directWork(contract) ? contract.levelled(Level.L2, why) : contract)
        .with(task.work().withFixRounds(0));
  }

  private static Optional<String> patch(Task task) {
    return task.results().evidence().map(seen -> seen.diff().patch());
  }
}
