package io.agentworkbench.engine.internal.interpreter;

import com.google.common.collect.Sets;
import io.agentworkbench.Reply;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Spend;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What one line of execution has gathered. A fork starts a new strand, and a join absorbs it. */
final class Strand {
  /** Whether it may only reuse records, and parks where it would have to do anything. */
  final boolean recalling;

  final List<Failure> tolerated = new ArrayList<>();

  /** The highest order among the calls so far; see {@link CallBook}. */
  long after;

  Spend spend = Spend.none();

  /**
   * Whether this is a dry run that has made up a value by now. From there on nothing is judged,
   * since a verdict on placeholders would say nothing about the workflow.
   */
  boolean madeUp;

  /** The failed commands whose output it has decided by; see {@link Unjudged}. */
  Set<Failure> misread = Set.of();

  /** Whether other strands may run beside it. */
  boolean forked;

  /** Whether it may begin to wait for a time or a signal even while it is recalling. */
  boolean beginsWaits;

  /** Whether it retraces a branch that has lost a race, and must go no further than that did. */
  boolean lost;

  /** The approvals that it has been given since it was forked. */
  List<Reply> approvals = List.of();

  /** Whether it has come by an approval that it was not given. */
  boolean unanswered;

  /** The approvals that have lost a race before it; see {@link Unjudged}. */
  Set<Failure> unapproved = Set.of();

  Strand(long after, boolean recalling) {
    this.after = after;
    this.recalling = recalling;
  }

  /** A strand that starts where this one stands. */
  Strand fork(boolean recalling) {
    Strand fork = new Strand(after, recalling);
    fork.madeUp = madeUp;
    fork.misread = misread;
    fork.unapproved = unapproved;
    fork.beginsWaits = beginsWaits;
    fork.lost = lost;
    fork.forked = true;
    return fork;
  }

  void absorb(Strand fork) {
    madeUp |= fork.madeUp;
    if (!fork.misread.isEmpty()) {
      misread = Sets.union(misread, fork.misread).immutableCopy();
    }
    if (!fork.unapproved.isEmpty()) {
      unapproved = Sets.union(unapproved, fork.unapproved).immutableCopy();
    }
    fork.approvals.forEach(this::add);
    unanswered |= fork.unanswered;
    after = Math.max(after, fork.after);
    tolerated.addAll(fork.tolerated);
    spend = spend.plus(fork.spend);
  }

  /** An approval also makes up for those that have lost a race before it. */
  void approved(Reply reply) {
    add(reply);
    unapproved = Set.of();
  }

  private void add(Reply reply) {
    if (approvals.isEmpty()) {
      approvals = new ArrayList<>();
    }
    approvals.add(reply);
  }
}
