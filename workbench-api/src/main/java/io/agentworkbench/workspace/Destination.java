package io.agentworkbench.workspace;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Where a run delivers its verified change. Naming any but the tree authorises what it takes. */
public enum Destination {
  /** The user's working tree, uncommitted. */
  TREE,
  /**
   * A commit of the change alone on a new branch, under the user's identity and hooks. Their tree,
   * index and HEAD stay as they are.
   */
  BRANCH,
  /** Such a branch, pushed, with a pull request that {@code gh} or {@code glab} opens. */
  PULL_REQUEST,
  /**
   * One branch for each {@linkplain ChangeDescription#parts part} of the change, each on the one
   * before. The run starts from the last commit, without the user's uncommitted work.
   */
  STACK;

  /** What the command line and the configuration call it. */
  public String word() {
    return this == PULL_REQUEST ? "pr" : name().toLowerCase(Locale.ROOT);
  }

  /** The one with this {@link #word}. */
  public static Optional<Destination> named(String word) {
    return Arrays.stream(values()).filter(it -> it.word().equals(word)).findFirst();
  }
}
