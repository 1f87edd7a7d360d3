package io.agentworkbench.cli.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The plans and scripts that a person is asked to confirm, which are never shown in part only. */
public final class Confirmations {
  private static final List<String> LABELS = List.of("plan", "script");

  private Confirmations() {}

  /** The text that waits for confirmation. */
  public static Optional<String> awaited(RunResult<?> run) {
    return text(run.questions().stream());
  }

  /** The first text that was shown, whatever the reply. */
  public static Optional<String> first(RunResult<?> run) {
    return text(
        Stream.concat(
            run.replies().stream().map(RunResult.Replied::question), run.questions().stream()));
  }

  private static Optional<String> text(Stream<Question> questions) {
    return questions
        .filter(Question::approval)
        .flatMap(question -> LABELS.stream().map(question.shown()::get))
        .filter(shown -> shown != null && shown.isTextual())
        .map(JsonNode::textValue)
        .findFirst();
  }
}
