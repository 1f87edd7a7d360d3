package io.agentworkbench.templates.definitions;

import static io.agentworkbench.templates.definitions.Bench.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntentsTest {
  private static final Intents EXAMPLE =
      Intents.of(YamlWorkflows.create().examplePlugin().intents());

  private Bench bench;

  @BeforeEach
  void create(@TempDir Path folder) {
    bench = new Bench(folder);
    bench.agents.onStep("outline").answer("三点");
    bench.agents.onStep("summary").answer("一句话");
  }

  private RunResult<Intents.Handled> say(Intents intents, String message) {
    try (Workbench workbench = bench.engine().build()) {
      return workbench.run(intents.workflow(), message);
    }
  }

  private Intents intents(String... files) {
    for (int i = 0; i < files.length; i++) {
      bench.write("p/" + i + ".yaml", files[i]);
    }
    String paths =
        IntStream.range(0, files.length).mapToObj(i -> i + ".yaml").collect(joining(", "));
    Path manifest = bench.write("p/plugin.yaml", "name: p\nintents: [" + paths + "]");
    Workflow<String, String> echo =
        Workflow.define("echo", String.class, String.class, (flow, text) -> text);
    return Intents.of(
        YamlWorkflows.create().withWorkflow(echo).loadPlugin(manifest.getParent()).intents());
  }

  @Test
  void theBriefAsksForItsTopicIsRejectedOnceAndEndsInTheInbox() {
    bench.agents.onStep("draft").answer("正文").answer("正文\n结论：涨潮");
    try (Workbench workbench = bench.engine().build()) {
      WorkflowPlugin plugin = YamlWorkflows.create().examplePlugin();
      Workflow<String, Intents.Handled> say = Intents.of(plugin.intents()).workflow();
      RunResult<Intents.Handled> waiting = workbench.run(say, "写一份简报");
      assertThat(waiting.questions()).extracting(Question::text).containsExactly("主题是什么？");
      assertThat(bench.agents.requests()).isEmpty();

      RunResult<Intents.Handled> done =
          Bench.reply(workbench, say, waiting, Reply.value("me", "潮汐"));

      assertThat(done.output())
          .isEqualTo(
              new Intents.Handled(
                  Optional.of("brief-zh"), Map.of("topic", json("潮汐")), json("brief.md")));
      assertThat(plugin.workflow("brief").orElseThrow().steps()).hasSize(5);
      assertThat(done.rejections())
          .singleElement()
          .matches(it -> it.reason().endsWith("starts with 结论："));
      assertThat(bench.agents.requests().get(1).prompt())
          .contains("plain briefs")
          .doesNotContain("结论：");
      assertThat(bench.agents.requests().get(2).prompt()).contains("结论：");
      assertThat(new String(workbench.artifact(done.runId(), "brief.md"), UTF_8))
          .isEqualTo("# 潮汐\n\n一句话\n\n正文\n结论：涨潮\n");
      assertThat(workbench.inbox()).extracting(Message::text).containsExactly("简报好了");
    }
  }

  @Test
  void theBriefAlsoSpeaksEnglish() {
    bench.agents.onStep("draft").answer("Conclusion: high.");
    assertThat(say(EXAMPLE, "Write a brief").questions())
        .extracting(Question::text)
        .containsExactly("What is the topic?");
    assertThat(say(EXAMPLE, "write a brief on tides").messages())
        .extracting(Message::text)
        .containsExactly("The brief is ready");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          写一份关于 Java 21 的简报。 => Java 21
          写一份关于潮汐的成因的简报 => 潮汐的成因
          写一份简报,主题是${ready} => ${ready}
          WRITE  a brief about Node.js! => Node.js
          ｗｒｉｔｅ a brief on C++ => C++
          """)
  void aRuleFillsSlotsWithTheWordsOfTheMessage(String message, String topic) {
    bench.agents.onStep("draft").answer("结论：Conclusion:");
    assertThat(say(EXAMPLE, message).output().slots())
        .containsEntry("topic", TextNode.valueOf(topic));
  }

  @Test
  void aMessageThatOnlyContainsAnExampleIsNoRuleMatch() {
    assertThat(Stream.of("不要写一份简报", "don't write a brief", "write a briefcase", ""))
        .allMatch(message -> EXAMPLE.matchByRule(message).isEmpty());
  }

  @Test
  void noMatchIsAnOrdinaryAnswer() {
    bench.agents.onStep("match").answer(json("{intent: none, slots: []}"));
    for (Intents intents : List.of(EXAMPLE, EXAMPLE.withoutModel())) {
      RunResult<Intents.Handled> run = say(intents, "今天天气怎么样");
      assertThat(run.succeeded()).isTrue();
      assertThat(run.output().intent()).isEmpty();
    }
    assertThat(bench.agents.requests()).singleElement().matches(AgentRequest::readOnly);
  }

  @Test
  void theModelMatchesSecondAndASlotThatItMadeUpIsAskedFor() {
    bench.agents.onStep("draft").answer("结论：");
    bench
        .agents
        .onStep("match")
        .answer(json("{intent: brief-zh, slots: [{name: topic, value: 潮汐}]}"));
    assertThat(say(EXAMPLE, "给我来个潮汐的简报吧").output().slots()).containsEntry("topic", json("潮汐"));
    assertThat(say(EXAMPLE, "给我来个简报吧").questions())
        .extracting(Question::text)
        .containsExactly("主题是什么？");
  }

  @Test
  void anIntentThatTheModelMadeUpStartsNothing() {
    bench.agents.onStep("match").answer(json("{intent: delete-all, slots: []}"));
    assertThat(say(EXAMPLE, "hello").status()).isEqualTo(RunStatus.FAILED);
    assertThat(bench.agents.requests()).allMatch(request -> request.step().endsWith("match"));
  }

  @Test
  void aSlotOfTheWrongTypeIsAskedForAndAnUnboundIntentGivesItsSlots() {
    Intents intents =
        intents(
            """
            name: order
            examples: ["order ${count} ${size} cups", "order ${count} cups in ${size}"]
            slots:
              count: {type: integer, question: How many.}
              size: {type: small | large, question: Which size.}
            """);
    assertThat(say(intents, "order 3 LARGE cups").output().slots())
        .extractingByKeys("count", "size")
        .extracting(JsonNode::toString)
        .containsExactly("3", "\"large\"");
    try (Workbench workbench = bench.engine().build()) {
      RunResult<Intents.Handled> first =
          workbench.run(intents.workflow(), "order some cups in blue");
      assertThat(first.questions()).extracting(Question::text).containsExactly("How many.");
      RunResult<Intents.Handled> second =
          Bench.reply(workbench, intents.workflow(), first, Reply.value("me", 2));
      assertThat(
              Bench.reply(workbench, intents.workflow(), second, Reply.value("me", "small"))
                  .output()
                  .slots())
          .hasSize(2);
    }
  }

  @Test
  void theExampleWithMostWordsWinsAndATieIsNoMatch() {
    Intents intents =
        intents(
            "{name: any, examples: ['say ${text}', stop], slots: {text: {question: What}}, workflow: echo}",
            "{name: hello, examples: [say hello, stop]}");
    assertThat(intents.matchByRule("say hello")).map(Intent::name).contains("hello");
    assertThat(intents.matchByRule("stop")).isEmpty();
    assertThat(say(intents, "say more").output().output()).isEqualTo(json("more"));
  }

  @Test
  void mistakesInAnIntentAreFoundAtLoad() {
    assertThatThrownBy(
            () ->
                intents(
                    """
                    name: x
                    examples:
                      - ${topic}
                      - about ${topik}
                    slots:
                      topic: {type: string}
                    workflow: missing
                    """))
        .hasMessageContainingAll(
            "0.yaml:3: the example has no words",
            "0.yaml:4: there is no slot 'topik'. Did you mean 'topic'?",
            "0.yaml:6: 'question' is missing",
            "0.yaml:7: there is no workflow 'missing'");
  }
}
