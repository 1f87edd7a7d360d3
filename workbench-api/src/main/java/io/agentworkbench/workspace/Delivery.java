package io.agentworkbench.workspace;

import java.util.List;

/**
 * What came of bringing a run's change from its private checkout to its {@link Destination}.
 *
 * @param paths the files that were delivered, that the user had changed, or that are in conflict
 */
public record Delivery(Status status, List<String> paths) {
  /** Unless it is {@code DELIVERED}, nothing of the user's has changed. */
  public enum Status {
    /** The change is at its {@link Destination}, or this step had nothing to deliver. */
    DELIVERED,
    /** The checkout has taken in edits of the user's, and is not verified with them. */
    MOVED,
    /**
     * The same, but some files could not be merged. A text holds conflict markers. Otherwise the
     * path has the user's version, and the run's is beside it with {@link #ASIDE} after its name,
     * empty if the run had deleted it. Once markers and such files are gone, it is settled.
     */
    CONFLICT,
    /**
     * The user's uncommitted work has been taken out of the checkout, as a branch will not have it.
     * If the checks fail now, the change needs that work.
     */
    ALONE,
    /** The user's commit hooks rewrote these files. The checkout has their version, unverified. */
    REWRITTEN
  }

  /** The ending of a file that holds the run's side of a conflict. */
  public static final String ASIDE = ".conflict";

  public Delivery {
    paths = List.copyOf(paths);
  }

  /** Whether the status is {@code DELIVERED}. */
  public boolean delivered() {
    return status == Status.DELIVERED;
  }
}
