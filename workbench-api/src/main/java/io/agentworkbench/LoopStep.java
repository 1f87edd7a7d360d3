package io.agentworkbench;

import java.util.function.Predicate;

/**
 * A bounded loop. It needs a bound; running out of rounds before {@code until} blocks the run.
 *
 * <p>Only Workbench implements this interface.
 */
public interface LoopStep<S> extends Ref<S> {
  /** Ends the loop. It is tested before each round. Without it the loop runs all its rounds. */
  LoopStep<S> until(Predicate<? super S> done);

  /** The bound. Required. */
  default LoopStep<S> maxRounds(int rounds) {
    return maxRounds(Ref.of(rounds));
  }

  /** The same with a computed bound. */
  LoopStep<S> maxRounds(Ref<Integer> rounds);

  /**
   * When the rounds run out, the loop gives its last state instead of blocking. Later steps must
   * look at that state: the loop still blocks if it is only saved or shown or, where a round runs a
   * command, if no gate or condition depends on it. If it is only returned, the run completes but
   * has not succeeded.
   */
  LoopStep<S> orLast();
}
