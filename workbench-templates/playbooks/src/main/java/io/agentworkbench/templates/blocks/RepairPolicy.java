package io.agentworkbench.templates.blocks;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;

/**
 * What a workflow decides for itself in the loop of checking, reviewing and mending a change.
 * {@link Repair#rounds} does the rest.
 *
 * @param <S> what the workflow knows about the work
 */
public interface RepairPolicy<S> {
  /**
   * The change that is being made. It may depend on the state, as when a person allows more files.
   */
  Change change(Ref<S> state);

  /** Takes the evidence into the state, and has the change reviewed. */
  Ref<S> judge(Flow flow, Ref<S> state, Ref<Evidence> evidence);

  /** Whether a judged state has something for the author to mend. */
  boolean sendsBack(S state);

  /** Has it mended. */
  Ref<S> mend(Flow flow, Ref<S> state);

  /** Whether a mended state is worth judging even if no file has changed, as after an objection. */
  default boolean hasNews(S state) {
    return false;
  }
}
