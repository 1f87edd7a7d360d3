package io.agentworkbench.cli.internal.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.run.Question;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class QuestionsTest {
  @Test
  void aListOfTextsIsShownAsAList() {
    Map<String, JsonNode> shown =
        Map.of("doubts", Shape.toJson(List.of("\"sum\" is gone", "two\nlines")));
    Question question =
        new Question(
            "r",
            "q1",
            "tests",
            true,
            "Meant?",
            shown,
            Optional.empty(),
            "",
            Optional.empty(),
            Optional.empty());

    assertThat(Questions.describe(question, List.of(), 10))
        .contains("  doubts:\n  | - \"sum\" is gone\n  | - two\n  |   lines\n");
  }
}
