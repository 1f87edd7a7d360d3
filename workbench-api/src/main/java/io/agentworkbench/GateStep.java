package io.agentworkbench;

import io.agentworkbench.run.GateResult;
import java.util.function.Predicate;

/**
 * Rules that must all pass. Every rule is judged and recorded with its evidence. One that throws
 * counts as unchecked, which keeps the gate closed.
 *
 * <p>Only Workbench implements this interface.
 */
public interface GateStep extends Ref<GateResult> {
  /** Passes if {@code test} holds. The evidence is the value. */
  <T> GateStep require(String rule, Ref<T> value, Predicate<? super T> test);

  /** Passes if the value is true. */
  default GateStep require(String rule, Ref<Boolean> holds) {
    return require(rule, holds, value -> value);
  }

  /** A rule that gives its own evidence, or says that it could not be judged. */
  GateStep judge(String rule, Ref<Judgement> judgement);
}
