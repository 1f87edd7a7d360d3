package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Takes an author's word that a test or the task is wrong to the user, and the reply back. An
 * author who has an honest way out cheats less, so a dispute costs it no round.
 */
public final class Disputes {
  /** Describes the field of a structured answer that holds a dispute. */
  public static final String FIELD =
      "Only if a test or the task itself is wrong: why. Bend neither the code nor the test to fit. The user then decides, and it counts against nobody. Otherwise leave this out.";

  private static final Pattern MARK = Pattern.compile("(?m)^\\W*DISPUTE\\W*:");
  private static final int MOST = 5;

  private Disputes() {}

  /** The dispute in an answer that is plain text. */
  public static Optional<String> in(String answer) {
    return Optional.of(answer).filter(MARK.asPredicate());
  }

  /** The bundled instructions for an author whose answer is plain text. */
  public static String prompt() {
    return Texts.bundled().prompt("shared/dispute");
  }

  /** Calls the author, and again with each reply, until its answer holds no dispute. */
  public static <T> Ref<Answered<T>> settle(
      Flow flow, Function<Flow, AgentStep<T>> author, Function<T, Optional<String>> dispute) {
    return settle(flow, author.apply(flow), author, dispute);
  }

  /** The same where the first call differs from those that go on with its session. */
  public static <T> Ref<Answered<T>> settle(
      Flow flow,
      AgentStep<T> first,
      Function<Flow, AgentStep<T>> author,
      Function<T, Optional<String>> dispute) {
    Function<Answered<T>, String> words = answer -> dispute.apply(answer.value()).orElse("");
    return flow.<Answered<T>>loop(
            "dispute",
            first.answered(),
            (again, last) -> {
              Ref<String> ruling =
                  again
                      .ask(
                          "test-or-task-is-wrong",
                          Ref.of(
                              "The author holds that a test or the task is wrong. What should it do?"),
                          Shape.of(String.class))
                      .showing("the author's words", last.map(words));
              return author
                  .apply(again)
                  .continuing(last.map(Answered::call))
                  .with("the user's reply to your dispute", ruling)
                  .answered();
            })
        .until(answer -> words.apply(answer).isBlank())
        .maxRounds(MOST);
  }
}
