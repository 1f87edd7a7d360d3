package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.Reply;
import java.util.List;
import java.util.Optional;

/**
 * What passed between the task and the developer.
 *
 * @param explanations Main's answers to the developer's questions
 * @param approval the developer's approval, while it covers the tree that was verified
 * @param sealed whether the tree is the verified one, and nobody has anything more to ask
 * @param amendments how often changes were asked for after a pass
 */
public record Acceptance(
    List<Reply> replies,
    List<Exchange> explanations,
    Optional<Reply> approval,
    boolean sealed,
    int amendments) {
  static final Acceptance NOT_ASKED =
      new Acceptance(List.of(), List.of(), Optional.empty(), false, 0);

  public Acceptance replied(Reply reply) {
    return new Acceptance(
        Lists.plus(replies, reply),
        explanations,
        Optional.of(reply).filter(Reply::approved),
        false,
        amendments);
  }

  public Acceptance explained(Exchange exchange) {
    return new Acceptance(replies, Lists.plus(explanations, exchange), approval, false, amendments);
  }

  /** Sealed or, if the tree has been edited, without its approval. */
  public Acceptance seal(boolean edited) {
    return new Acceptance(
        replies, explanations, edited ? Optional.empty() : approval, !edited, amendments);
  }

  public Acceptance amended() {
    return new Acceptance(replies, explanations, Optional.empty(), false, amendments + 1);
  }

  /** Whether the developer has asked for changes to work that had passed the gate. */
  public boolean sentBack() {
    return amendments > 0
        || replies.stream().anyMatch(reply -> reply.kind() == Reply.Kind.CHANGES_WANTED);
  }

  /** Whether the latest reply was an approval that an edit has voided. */
  public boolean voided() {
    return approval.isEmpty() && !replies.isEmpty() && replies.getLast().approved();
  }
}
