package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.run.Event;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recorded effect, described as data.
 *
 * @param after the highest order among the calls that come before it
 * @param worktree the names of the worktrees that it is in, outermost first
 * @param forked whether other calls may run beside it
 */
public record Call(
    String id,
    String step,
    String fingerprint,
    long after,
    List<String> worktree,
    Effect effect,
    Terms terms,
    boolean forked) {
  /** One that is not known to be alone. */
  public Call(
      String id,
      String step,
      String fingerprint,
      long after,
      List<String> worktree,
      Effect effect,
      Terms terms) {
    this(id, step, fingerprint, after, worktree, effect, terms, true);
  }

  /**
   * What is held against a call, whatever its kind.
   *
   * @param access null if it has nothing to do with the tree
   * @param produces the files that it promises
   * @param mayOmit whether it depends on the answer if those files are due
   */
  public record Terms(
      @Nullable Access access, List<String> produces, boolean mayOmit, @Nullable Duration timeout) {
    static final Terms NONE = new Terms(null, List.of(), false, null);

    static Terms writing(String pattern) {
      return new Terms(new Access(List.of(pattern), false, false), List.of(), false, null);
    }
  }

  /** What a call may do to the tree; the components are those of {@link Event.Watch}. */
  public record Access(List<String> grant, boolean enforced, boolean examines) {}
}
