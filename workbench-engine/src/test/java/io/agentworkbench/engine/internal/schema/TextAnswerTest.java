package io.agentworkbench.engine.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.spi.AgentResult;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextAnswerTest {
  private static final Shape<JsonNode> VERDICT =
      Shape.json(
          "{\"type\":\"object\",\"properties\":{\"verdict\":{\"enum\":[\"pass\",\"fail\"]}},\"required\":[\"verdict\"]}");

  private static Object read(Shape<?> shape, String text) {
    return Answers.read(shape, Answers.raw(AgentResult.ofText(text.replace('\'', '"'))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "My answer: {'verdict':'fail'}. Thanks!",
        "<think>Is {x} in items[0]? See [1].</think>{'verdict':'fail'}",
        "Here:\r\n~~~JSON\r\n{'verdict': 'fail'}\r\n~~~\r\n",
        "```json\n{'verdict':'fail'}\n```\nSo: {'verdict' : 'fail'}",
        "结论：{'verdict':'fail'}。",
        "```java\nif (a) { b(); }\n```\n```json\n{'name':'app'}\n```\n```json\n{'verdict':'fail'}\n```",
        "An open { brace, then {'verdict':'fail'}",
        "```json {'verdict':'fail'}```"
      })
  void theOneFittingValueIsTakenWhateverSurroundsIt(String text) {
    assertThat(read(VERDICT, text)).isEqualTo(Shape.toJson(Map.of("verdict", "fail")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```json\n{'verdict':'pass'}\n```\nbut it is stale: {'verdict':'fail'}",
        "{'verdict':'pass'}{'verdict':'fail'}",
        "<think>{'verdict':'pass'}</think>\n{'verdict':'FAIL'}",
        "Draft {'verdict':'pass'}, final {'verdict':'fail',}",
        "Draft {'verdict':'pass'}, final {verdict: fail}",
        "Draft {'verdict':'pass'}, final {'verdict':'fa",
        "<think>{'verdict':'pass'}</think>No, it fails.",
        "So: {'earlier': {'verdict':'pass'}}",
        "So: {'a': oops, 'earlier': {'verdict':'pass'}}",
        "So: {'verdict':'fail','verdict':'pass'}",
        "It passes."
      })
  void aDraftIsNeverTaken(String text) {
    assertThatThrownBy(() -> read(VERDICT, text)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void anEmptyListCountsOnlyWhereItIsTheAnswer() {
    var findings = Shape.listOf(String.class);
    assertThat(read(findings, "Findings: [] That is all.")).isEqualTo(List.of());
    assertThat(read(findings, "Nothing.\n```json\n[]\n```")).isEqualTo(List.of());
    for (String text :
        List.of("- [ ] mend the leak", "It wrongly returns [] for null.", "Found: ['leak', [], ")) {
      assertThatThrownBy(() -> read(findings, text)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aWordOrNumberCountsOnlyWhereItStandsApart() {
    var verdict = Shape.json("{\"enum\":[\"pass\",\"fail\"]}");
    assertThat(read(verdict, "<think>It may pass.</think>fail")).isEqualTo(Shape.toJson("fail"));
    assertThat(read(verdict, "Verdict: **fail**.")).isEqualTo(Shape.toJson("fail"));
    assertThat(read(Shape.of(Integer.class), "Of the 7 files, I count: 3")).isEqualTo(3);
    assertThatThrownBy(() -> read(verdict, "It does not pass"))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> read(verdict, "Draft: pass\nFinal: fail"))
        .hasMessageContaining("several");
    assertThatThrownBy(() -> read(Shape.of(Boolean.class), "That is not true"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aFloodOfBracketsIsRefused() {
    assertThatThrownBy(() -> read(VERDICT, "x " + "[".repeat(300_000) + "{ ".repeat(20_000)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  static Stream<Arguments> finalAnswersWithASlip() {
    var word = Shape.json("{\"enum\":[\"pass\",\"fail\"]}");
    var findings = Shape.listOf(String.class);
    return Stream.of(
        Arguments.of(word, "First look: pass\nFinal verdict: FAIL"),
        Arguments.of(word, "Lint: pass\nVerdict: fail (two tests are red)"),
        Arguments.of(word, "pass\n\n**Fail**, on second thought."),
        Arguments.of(Shape.of(Boolean.class), "Tests ran: true\nSafe to merge: False"),
        Arguments.of(Shape.of(Integer.class), "Files read: 7\nAnswer: 3 faults"),
        Arguments.of(findings, "So far: []\nFinal: ['leak', 'race',]"),
        Arguments.of(findings, "Draft: ['typo']\nFinal: ['typo', 'leak'"),
        Arguments.of(findings, "Draft: ['typo']\nFinal: ['typo', null]"),
        Arguments.of(VERDICT, "The format is {'verdict':'pass'}.\n\nVerdict: fail"));
  }

  @ParameterizedTest
  @MethodSource("finalAnswersWithASlip")
  void aDraftDoesNotBeatAFinalAnswerThatIsWrittenLoosely(Shape<?> shape, String text) {
    assertThatThrownBy(() -> read(shape, text)).hasMessageContaining("several");
  }

  @Test
  void aListInSingleQuotesIsNotTakenForNothingFound() {
    var answer = Answers.raw(AgentResult.ofText("At first: []\nIn the end: ['leak']"));
    assertThatThrownBy(() -> Answers.read(Shape.listOf(String.class), answer))
        .hasMessageContaining("several");
  }

  @Test
  void anExplanationIsNoSecondAnswer() {
    var word = Shape.json("{\"enum\":[\"pass\",\"fail\"]}");
    assertThat(read(word, "Verdict: fail\nTwo tests do not pass.\nPassing them is easy.\nFAIL"))
        .isEqualTo(Shape.toJson("fail"));
    assertThat(read(Shape.of(Integer.class), "Count: 2\n1. a leak\n2. a race")).isEqualTo(2);
    assertThat(read(Shape.listOf(String.class), "['leak']\nSee [1] and [the docs](x)."))
        .isEqualTo(List.of("leak"));
    assertThat(read(VERDICT, "{'verdict':'fail'}\nVerdict: FAIL\nLint: pass"))
        .isEqualTo(Shape.toJson(Map.of("verdict", "fail")));
  }
}
