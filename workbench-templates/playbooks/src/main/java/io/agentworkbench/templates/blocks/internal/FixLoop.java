package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import java.util.function.Predicate;

/**
 * Bounded repair that ends with a value either way, so that the caller can write down what is still
 * open before its gate closes. A plain loop would block the run on the spot.
 */
public final class FixLoop {
  private record Round<S>(S state, int done, int allowed) {}

  private FixLoop() {}

  /**
   * Runs {@code round} until the state is clean, at most {@code maxRounds} times.
   *
   * @return the last state, which the caller must still put to a gate
   */
  public static <S> Ref<S> run(
      Flow flow,
      String id,
      Ref<S> initial,
      Predicate<? super S> clean,
      Ref<Integer> maxRounds,
      Stage<S, S> round) {
    return flow.<Round<S>>loop(
            id,
            initial.zip(maxRounds, (state, allowed) -> new Round<>(state, 0, allowed)),
            (each, last) ->
                last.zip(
                    round.define(each, last.map(Round::state)),
                    (before, state) -> new Round<S>(state, before.done() + 1, before.allowed())))
        .until(last -> last.done() >= last.allowed() || clean.test(last.state()))
        .maxRounds(maxRounds)
        .map(Round::state);
  }
}
