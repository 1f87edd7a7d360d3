package io.agentworkbench.testing;

import io.agentworkbench.testing.internal.Edit;
import io.agentworkbench.testing.internal.ScriptedCalls;
import io.agentworkbench.testing.internal.Wording;
import java.time.Duration;
import java.util.Optional;

/**
 * What scripted agents, commands, tasks and people have in common: a sequence of answers, of which
 * the last repeats. Each item of a pipeline and each fork goes through it by itself, so the result
 * does not depend on timing. Within one, the steps of one id share it, such as a review before a
 * loop and the review in each of its rounds.
 *
 * <pre>{@code
 * part.answer(a).answer(b);                     // first a, then b from there on
 * part.answer(a).or().answer(b);                // a; when exploring, each call tries b too
 * part.taking(Duration.ofHours(2)).answer(a);   // what describes an answer comes before it
 * }</pre>
 *
 * @param <S> the part's own type, for chaining
 */
public abstract sealed class FakePart<S>
    permits FakeRule, FakeCommand, FakeTask, FakePerson, FakeSender {
  FakePart() {}

  abstract ScriptedCalls<?, ?> turns();

  abstract S self();

  /**
   * Makes the next answer another choice for the same call as the last. {@link Scenario#explore}
   * tries each; anything else takes the first.
   */
  public final S or() {
    turns().or();
    return self();
  }

  /** Names the next answer in the paths that an {@link Exploration} prints. */
  public final S named(String name) {
    turns().name(Wording.line(name));
    return self();
  }

  /** Has the next answer take this long on a {@link Scenario}'s clock, and no real time. */
  public final S taking(Duration duration) {
    turns().take(duration);
    return self();
  }

  /** Has the next answer first write a file in the workspace, whatever the step allows. */
  public final S writing(String path, String content) {
    turns().edit(path, Edit.writing(content));
    return self();
  }

  /** Has the next answer first delete a file. */
  public final S deleting(String path) {
    turns().edit(path, Edit.DELETION);
    return self();
  }

  /**
   * Has a person {@linkplain io.agentworkbench.engine.WorkbenchClient#steer steer} a {@link
   * Scenario}'s run, once, when the next answer is first asked for. An agent is interrupted by
   * that, and gives the answer to the request that has the note.
   */
  public final S steered(String note) {
    turns().steer(note);
    return self();
  }

  /** Adds a call that never answers, until it is cancelled or times out. */
  public final S hang() {
    turns().add("never answers", Optional.empty());
    return self();
  }
}
