package io.agentworkbench.langchain4j.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.invocation.InvocationParameters;
import io.agentworkbench.Action;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.langchain4j.AnnotatedTools;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spi.ToolSpec;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.TestRun;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Java tools through the real clients and the real engine. */
class ToolCallingTest {
  record Letter(String text) {}

  record Amount(int cents, String currency) {}

  static class Bank {
    final Map<String, String> refunds = new ConcurrentHashMap<>();

    @Tool("Pays money back.")
    String refund(
        @P(name = "order", description = "The order's id.") String order,
        @P(name = "amount") Amount amount,
        InvocationParameters call) {
      if (amount.cents() > 1_000) {
        throw new IllegalStateException("That is too much.");
      }
      refunds.put(AnnotatedTools.context(call).idempotencyKey(), order + " " + amount.cents());
      return "receipt 7";
    }
  }

  static class Shop {
    @Tool("Gives an order's price.")
    Amount price(InvocationParameters call) {
      return new Amount(500, AnnotatedTools.context(call).labels().get("currency"));
    }

    @Tool("Sends a mail.")
    void mail() {}
  }

  private static final String ARGUMENTS =
      "{\"order\":\"A-1\",\"amount\":{\"cents\":500,\"currency\":\"EUR\"}}";

  private final Bank bank = new Bank();
  private final RunStore store = RunStores.inMemory();
  private MockApi server;

  @BeforeEach
  void start() throws IOException {
    server = new MockApi();
    server.text = "{\"text\": \"Refunded.\"}";
  }

  @AfterEach
  void stop() {
    server.close();
    store.runs().forEach(store::delete);
  }

  private static Workflow<String, Letter> helping(Object... tools) {
    return Workflow.define(
        "support",
        String.class,
        Letter.class,
        (flow, ticket) -> flow.agent("help", Letter.class).prompt("Help.").tools(tools));
  }

  private WorkbenchBuilder engine(ModelApi api) {
    return Workbench.builder().runtime(server.runtime(api)).store(store);
  }

  private void calls(ModelApi api, String arguments) {
    server.respond(
        200,
        switch (api.name()) {
          case "anthropic" ->
              """
          {"content": [{"type": "thinking", "thinking": "It is due.", "signature": "signed-1"},
            {"type": "tool_use", "id": "toolu_1", "name": "refund", "input": %s}],
           "stop_reason": "tool_use", "usage": {"input_tokens": 130, "output_tokens": 20}}"""
                  .formatted(arguments);
          case "openai" ->
              """
          {"choices": [{"finish_reason": "tool_calls", "message": {"tool_calls":
            [{"id": "toolu_1", "type": "function", "function": {"name": "refund", "arguments": %s}}]}}],
           "usage": {"prompt_tokens": 130, "completion_tokens": 20}}"""
                  .formatted(TextNode.valueOf(arguments));
          default ->
              """
          {"message": {"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "refund", "arguments": %s}}]},
           "done": true, "done_reason": "stop", "prompt_eval_count": 130, "eval_count": 20}"""
                  .formatted(arguments);
        });
  }

  @ParameterizedTest
  @MethodSource("io.agentworkbench.langchain4j.internal.ModelApiTest#apis")
  void anotherEngineGoesOnFromTheLastTurn(ModelApi api) {
    Workflow<String, Letter> help =
        helping(AnnotatedTools.of(bank).stream().map(Action::withApproval).toList());
    calls(api, ARGUMENTS);
    Question question;
    try (Workbench first = engine(api).build()) {
      question = first.run(help, "").questions().getFirst();
    }
    assertThat(question.shown().get("arguments")).hasToString(ARGUMENTS);
    assertThat(server.lastBody().path("tools").toString())
        .contains("Pays money back.", "The order's id.", "currency");
    assertThat(server.lastBody().toString()).doesNotContain("json_schema", "\"format\"");

    try (Workbench second = engine(api).register(help).build()) {
      second.answer(question.runId(), question.id(), Reply.approve("ada"));
      RunResult<JsonNode> result = second.await(question.runId());

      assertThat(result.output().path("text").asText()).isEqualTo("Refunded.");
      assertThat(result.spend().tokens()).isEqualTo(2 * 150);
      assertThat(bank.refunds).isEqualTo(Map.of(result.toolCalls().getFirst().key(), "A-1 500"));
    }
    assertThat(server.requests).hasSize(2);
    JsonNode messages = server.lastBody().path("messages");
    assertThat(messages.get(1).toString()).contains("refund", "A-1");
    assertThat(messages.get(2).toString()).contains("receipt 7");
    if (api instanceof ModelApi.Anthropic) {
      assertThat(messages.get(1).toString())
          .containsSubsequence("It is due.", "signed-1", "toolu_1");
    }
    if (!(api instanceof ModelApi.Ollama)) {
      assertThat(messages.get(2).toString()).contains("toolu_1");
    }
  }

  @Test
  void junkAndFailuresGoBackToTheModel() {
    ModelApi api = new ModelApi.OpenAi();
    calls(api, "{\"order\": ");
    calls(api, ARGUMENTS.replace("500", "5000"));

    try (Workbench workbench = engine(api).build()) {
      assertThat(workbench.run(helping(bank), "").toolCalls())
          .map(ToolCall::status)
          .containsExactly(ToolCall.Status.REFUSED, ToolCall.Status.FAILED);
    }

    assertThat(server.lastBody().path("messages").toString())
        .contains("Error: The arguments do not fit", "IllegalStateException: That is too much.");
    assertThat(bank.refunds).isEmpty();
    assertThatThrownBy(() -> AnnotatedTools.of("text"))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageContaining("java.lang.String");
  }

  @ParameterizedTest
  @MethodSource("io.agentworkbench.langchain4j.internal.ModelApiTest#apis")
  void aStreamedTurnCallsItsTool(ModelApi api) {
    server.handlers.add(
        exchange -> new MockStream(exchange).say("One moment.").callTool("refund", ARGUMENTS));
    server.handlers.add(exchange -> new MockStream(exchange).say(server.text).finish());

    try (Workbench workbench = engine(api).textListener(text -> {}).build()) {
      assertThat(workbench.run(helping(bank), "").output()).isEqualTo(new Letter("Refunded."));
    }

    assertThat(bank.refunds.values()).containsExactly("A-1 500");
    assertThat(server.lastBody().path("messages").toString())
        .containsSubsequence("One moment.", "receipt 7");
  }

  @Test
  void annotatedObjectsMixWithActionsAndSeeTheLabels() {
    Action<String, String> echo =
        Action.of("echo", String.class, String.class, (text, call) -> text)
            .withDescription("Echoes.");
    var scenario =
        Scenario.of(helping(new Shop() {}, List.of(bank, echo)), "").label("currency", "EUR");
    scenario
        .agent("help")
        .callTool("price", Map.of())
        .callTool("mail", Map.of())
        .answer(new Letter("Done."));

    TestRun<Letter> run = scenario.run().assertSucceeded();
    assertThat(run.requests("help").getFirst().hostTools())
        .map(ToolSpec::name)
        .containsExactly("mail", "price", "refund", "echo");
    assertThat(run.result().toolCalls())
        .map(ToolCall::result)
        .containsExactly("{\"cents\":500,\"currency\":\"EUR\"}", "Success");

    scenario.tool("price").answer(new Amount(7, "GBP"));
    assertThat(scenario.run().toolCalls("price").getFirst().result()).contains("GBP");
  }

  @Test
  void aRegisteredObjectGivesAToolStepItsValue() {
    Workflow<String, Amount> quote =
        Workflow.define(
            "quote",
            String.class,
            Amount.class,
            (flow, any) -> flow.tool("ask", "price", Ref.of(Map.of()), Shape.of(Amount.class)));

    Scenario.of(quote, "")
        .label("currency", "EUR")
        .engine(builder -> builder.tools(new Shop()))
        .run()
        .assertOutput(new Amount(500, "EUR"));
  }

  @Test
  void whatHoldsNoToolIsAMistakeOfTheDefinition() {
    assertThatThrownBy(() -> helping(new Letter(""), Shop.class, "price"))
        .isInstanceOf(DefinitionException.class)
        .hasMessageContainingAll(
            "No tool was found in " + Letter.class.getName(),
            "Pass an object of it",
            "tools(\"price\")");
  }

  @Test
  void crashesFindAMethodThatIgnoresItsKey() {
    var careless = Scenario.of(helping(new Shop()), "");
    careless.agent("help").callTool("mail", Map.of()).answer(new Letter("Done."));
    assertThatThrownBy(careless::assertSurvivesCrashes)
        .hasMessageContainingAll("'mail'", "ran twice");

    var careful = Scenario.of(helping(bank), "");
    careful
        .agent("help")
        .callTool("refund", Map.of("order", "A-1", "amount", new Amount(5, "EUR")))
        .answer(new Letter("Done."));
    assertThat(careful.assertSurvivesCrashes()).isNotEmpty();
  }
}
