package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.templates.blocks.internal.Diff;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.documents.ReviewPackage;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Optional;

/** Asks the developer where that is required, and accepts only the tree that was verified. */
public final class DeveloperReview {
  /** The id of the approval step, by which a waiting run's verdict is told. */
  public static final String STEP = Page.REVIEW_STEP;

  private DeveloperReview() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Task> replied =
        Kit.onlyIf(
            flow,
            "developer",
            task,
            known -> ReviewRequirement.of(known).required(),
            scope -> {
              Ref<Reply> reply =
                  scope
                      .approval(STEP)
                      .mayRefuse()
                      .question(
                          task.map(
                              known ->
                                  "Developer review is required (%s). Approve, ask for changes, or ask a question."
                                      .formatted(ReviewRequirement.of(known).reason())))
                      .showing("package", kit.publish(scope, task).map(ReviewPackage::text))
                      .showing(
                          "diff",
                          task.map(
                              known ->
                                  known
                                      .evidence()
                                      .map(evidence -> evidence.diff().patch())
                                      .orElse("")))
                      .showing("your questions", task.map(ReviewPackage::answers))
                      .boundToWorkspace();
              return task.zip(reply, DeveloperReview::replied);
            });
    return Kit.onlyIf(
        flow,
        "seal",
        replied,
        known -> known.next() == Task.Next.ACCEPT,
        scope -> kit.publish(scope, seal(scope, replied), Page.DECISIONS));
  }

  /** Sends the task back to work, with its fix rounds renewed. Main does not get a second try. */
  static Task reopened(Task task, String why) {
    return (Needs.directWork(task) ? task.levelled(Level.L2, why) : task)
        .withNext(Task.Next.WORK)
        .withFixRounds(0)
        .withEarlierReviews(task.reviews().size());
  }

  private static Task replied(Task task, Reply reply) {
    Task noted = task.withDeveloperReplies(Lists.plus(task.developerReplies(), reply));
    return switch (reply.kind()) {
      case APPROVED -> noted.withApproval(reply);
      case CHANGES_WANTED -> reopened(noted, "the developer asked for changes");
      case CLARIFICATION_WANTED, VALUE -> noted.withNext(Task.Next.EXPLAIN);
    };
  }

  /** An edit since the checks, by anyone, voids them along with the reviews and the approval. */
  private static Ref<Task> seal(Flow flow, Ref<Task> task) {
    return flow.when(
            "measured",
            task.map(known -> known.evidence().isPresent()),
            each -> Diff.since(each, "final-tree", task.map(known -> known.diff().tree())))
        .zip(
            task,
            (edits, known) ->
                edits.filter(diff -> !diff.files().isEmpty()).isPresent()
                    ? known
                        .withApproval(Optional.empty())
                        .withEarlierReviews(known.reviews().size())
                        .withNext(Task.Next.VERIFY)
                    : known.withNext(Task.Next.NOTHING));
  }
}
