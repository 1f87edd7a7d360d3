package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.Reply;
import io.agentworkbench.templates.develop.answers.Proposal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.immutables.value.Value;

/** A proposal, with what became of it. Only a person's reply sets the approval. */
@Value.Immutable
public interface Decision extends WithDecision {
  /** A place in a file, such as {@code src/App.java:12}. */
  Pattern PLACE = Pattern.compile("\\S(:|#L)\\d");

  /** Where a decision stands. */
  enum Status {
    PROPOSED,
    CONFIRMED,
    REJECTED,
    DEFERRED,
    SUPERSEDED
  }

  String id();

  /** The role that proposed it. */
  String owner();

  Proposal proposal();

  /** How many requests for changes had come before it. */
  int requests();

  /** The reply to the request for its approval. */
  Optional<Reply> reply();

  /** Main's answers to the user's questions about it. */
  List<Exchange> explanations();

  /** The developer's approval of a change that carried it out. */
  Optional<Reply> confirmation();

  /** The later requests that have overruled it. */
  Optional<String> supersededBy();

  /**
   * Whether it is the user's to make. Calling a product decision a convention must not get it past
   * them.
   */
  default boolean needsApproval() {
    return switch (proposal().type()) {
      case PRODUCT, DOMAIN -> true;
      case ARCHITECTURE, CONTRACT ->
          !(conventional() && PLACE.matcher(proposal().evidence()).find());
      case TECHNICAL -> false;
    };
  }

  default Status status() {
    if (supersededBy().isPresent()) {
      return Status.SUPERSEDED;
    }
    if (reply().isPresent()) {
      return switch (reply().get().kind()) {
        case APPROVED -> Status.CONFIRMED;
        case CHANGES_WANTED -> Status.REJECTED;
        case CLARIFICATION_WANTED, VALUE -> Status.DEFERRED;
      };
    }
    return confirmation().isPresent() || (conventional() && !needsApproval())
        ? Status.CONFIRMED
        : Status.PROPOSED;
  }

  private boolean conventional() {
    return proposal().origin() == Proposal.Source.PROJECT_CONVENTION
        && !proposal().evidence().isBlank();
  }

  default boolean unresolved() {
    return status() == Status.PROPOSED || status() == Status.DEFERRED;
  }

  default boolean awaitsUser() {
    return needsApproval() && unresolved();
  }

  default String origin() {
    return reply().filter(Reply::approved).isPresent()
        ? "USER_APPROVED"
        : proposal().origin().name();
  }

  /** Whether the proposal only repeats this one. */
  default boolean restatedBy(Proposal other) {
    return proposal().decision().strip().equalsIgnoreCase(other.decision().strip())
        && proposal().type() == other.type();
  }
}
