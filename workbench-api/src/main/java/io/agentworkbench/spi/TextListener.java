package io.agentworkbench.spi;

import io.agentworkbench.run.AgentText;
import io.agentworkbench.run.RunEvent;

/**
 * A listener that also hears agents write. Each piece comes once, in order, between the start and
 * the end of its call, with {@link Secrets} masked. A runtime that does not stream gives its answer
 * as one piece. A call that a resumed run reuses gives none.
 */
@FunctionalInterface
public interface TextListener extends RunListener {
  /** Takes the next piece, on the thread that takes the run's events. */
  void onText(AgentText text);

  @Override
  @SuppressWarnings("FunctionalInterfaceMethodChanged") // A lambda is for the text alone.
  default void onEvent(RunEvent event) {}
}
