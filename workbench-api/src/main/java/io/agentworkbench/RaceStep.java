package io.agentworkbench;

/**
 * Branches that run side by side until the first of them ends. Its value, or its failure, is the
 * race's. The others are stopped: their calls are ended and their questions withdrawn, and nothing
 * that they have done is undone. The winner is recorded, so a resumed run has the same one.
 *
 * <p>Replies, signals and timers that became due while no process drove the run reach their
 * branches in the order in which they did.
 *
 * <p>An approval in a branch that loses has not been given. Unless the winner has had one, the next
 * agent, command, task or delivery is blocked, until a branch, a condition or a gate has looked at
 * the race's value or its {@link #winner}, or another approval is given. So is the end of the run,
 * if the race's value is dropped.
 *
 * <p>A losing task that was under way leaves the failure {@code UNKNOWN_EFFECT}, unless it is
 * read-only or a check. A later step with the same request takes over its idempotency key.
 *
 * <p>Only Workbench implements this interface.
 */
public interface RaceStep<T> extends Ref<T> {
  /** Adds a branch. */
  RaceStep<T> fork(String id, Body<T> body);

  /** The id of the branch that ended first. */
  Ref<String> winner();
}
