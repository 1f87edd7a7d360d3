package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.Reply;
import io.agentworkbench.templates.develop.answers.Proposal;
import java.util.List;
import java.util.Optional;

/**
 * A proposal, with what became of it. Only a person's reply sets the approval.
 *
 * @param owner the role that proposed it
 * @param reply the reply to the request for product approval
 * @param explanations Main's answers to the user's questions about it
 */
public record Decision(
    String id,
    String owner,
    Proposal proposal,
    Optional<Reply> reply,
    List<Exchange> explanations) {

  /** Where a decision stands. */
  public enum Status {
    PROPOSED,
    CONFIRMED,
    REJECTED,
    DEFERRED
  }

  public boolean needsProductApproval() {
    return proposal.type() == Proposal.Type.PRODUCT || proposal.type() == Proposal.Type.DOMAIN;
  }

  public Status status() {
    if (reply.isPresent()) {
      return switch (reply.get().kind()) {
        case APPROVED -> Status.CONFIRMED;
        case CHANGES_WANTED -> Status.REJECTED;
        case CLARIFICATION_WANTED, VALUE -> Status.DEFERRED;
      };
    }
    // Calling a product decision a convention must not get it past the user.
    boolean conventional =
        !needsProductApproval()
            && proposal.origin() == Proposal.Source.PROJECT_CONVENTION
            && !proposal.evidence().isBlank();
    return conventional ? Status.CONFIRMED : Status.PROPOSED;
  }

  public boolean unresolved() {
    return status() == Status.PROPOSED || status() == Status.DEFERRED;
  }

  public boolean awaitsUser() {
    return needsProductApproval() && unresolved();
  }

  public String origin() {
    return reply.filter(Reply::approved).isPresent() ? "USER_APPROVED" : proposal.origin().name();
  }

  public Decision replied(Reply given) {
    return new Decision(id, owner, proposal, Optional.of(given), explanations);
  }

  public Decision explained(Exchange exchange) {
    return new Decision(id, owner, proposal, reply, Lists.plus(explanations, exchange));
  }

  /** Whether the proposal only repeats this one. */
  public boolean restatedBy(Proposal other) {
    return proposal.decision().strip().equalsIgnoreCase(other.decision().strip())
        && proposal.type() == other.type();
  }
}
