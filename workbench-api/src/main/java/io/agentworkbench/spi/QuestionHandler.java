package io.agentworkbench.spi;

import io.agentworkbench.Reply;
import io.agentworkbench.run.Question;
import java.util.Optional;

/** Asks a person in place, for example in a terminal. Without one, a run rests at its questions. */
@FunctionalInterface
public interface QuestionHandler {
  /**
   * Blocks until the person replies. It is called on a thread of its own for each question, and is
   * interrupted if the question is settled another way. An exception counts as no reply.
   *
   * @return empty to leave the question open
   */
  Optional<Reply> ask(Question question) throws InterruptedException;
}
