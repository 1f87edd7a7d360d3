package io.agentworkbench;

import java.time.Duration;
import java.util.List;

/**
 * A run of an {@link Action}.
 *
 * <p>Only Workbench implements this interface.
 */
public interface TaskStep<T> extends Ref<T> {
  /** Safe to run again after a crash interrupted it. Otherwise the user is asked first. */
  TaskStep<T> repeatable();

  /** It only examines the workspace: repeatable, and run again if someone edits the tree it saw. */
  TaskStep<T> check();

  /**
   * Keeps its result when its input changes, once an agent or a person has answered after it or the
   * change was delivered. It suits a step that takes in a setting: a resume with another value then
   * takes effect from where the run stands, and repeats nobody's work.
   */
  TaskStep<T> keepOncePassed();

  /**
   * Paths that it changes, so that they are taken neither for an agent's nor for a person's edit.
   */
  default TaskStep<T> mayWrite(String... patterns) {
    return mayWrite(Ref.of(List.of(patterns)));
  }

  /** The same with computed patterns. */
  TaskStep<T> mayWrite(Ref<List<String>> patterns);

  /** Files that it must write. They are indexed as artifacts; a missing one fails the step. */
  default TaskStep<T> produces(String... paths) {
    return produces(Ref.of(List.of(paths)));
  }

  /** The same with computed paths. */
  TaskStep<T> produces(Ref<List<String>> paths);

  /** The longest that it may take. Then its thread is interrupted and the step fails. */
  TaskStep<T> timeout(Duration timeout);

  /** Tries again, after a pause, when it fails in one of the ways that {@code retry} names. */
  TaskStep<T> retry(Retry retry);

  /** Judges each result; a rejection runs the task again. It must be repeatable or a check. */
  TaskStep<T> critic(Critic<? super T> critic);

  /** Reruns allowed after rejections, as for {@link AgentStep#retries}. */
  TaskStep<T> retries(int retries);
}
