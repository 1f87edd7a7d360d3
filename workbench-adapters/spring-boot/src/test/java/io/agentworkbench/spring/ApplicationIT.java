package io.agentworkbench.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.postgres.PostgresRunStore;
import io.agentworkbench.postgres.live.PostgresServer;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spring.MockModel.Turn;
import io.agentworkbench.spring.internal.ai.SpringAiRuntime;
import io.micrometer.core.instrument.MeterRegistry;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The starter with a web server, PostgreSQL, the actuator and Spring AI's OpenAI client. */
class ApplicationIT {
  private static final Workflow<String, String> ASK =
      Workflow.define(
          "ask", String.class, String.class, (flow, text) -> flow.agent("ask").prompt("Say."));

  @TempDir static Path state;
  private static MockModel model;
  private static ConfigurableApplicationContext context;
  private static Workbench workbench;

  @BeforeAll
  static void start() throws Exception {
    model = new MockModel();
    context =
        new SpringApplicationBuilder(RefundsApplication.class)
            .properties(Applications.QUIET)
            .properties(
                "server.address=127.0.0.1",
                "server.port=0",
                "management.endpoint.health.show-components=always",
                "spring.datasource.url=" + PostgresServer.shared().newDatabase(),
                "spring.jackson.property-naming-strategy=UPPER_CAMEL_CASE",
                "spring.ai.openai.base-url=" + model.url(),
                "spring.ai.openai.api-key=dummy",
                "spring.ai.openai.max-retries=0",
                "spring.ai.retry.max-attempts=1",
                "workbench.prices.mock-1.input=1000",
                "workbench.prices.mock-1.output=2000")
            .run("--workbench.state=" + state);
    workbench = context.getBean(Workbench.class);
  }

  @AfterAll
  static void stop() {
    model.close();
    context.close();
  }

  private static HttpResponse<String> send(String path, String... body) throws Exception {
    var request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:"
                        + context.getEnvironment().getProperty("local.server.port")
                        + path))
            .header("Content-Type", "application/json");
    if (body.length > 0) {
      request.POST(HttpRequest.BodyPublishers.ofString(body[0]));
    }
    try (HttpClient client = HttpClient.newHttpClient()) {
      return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
  }

  /** A run waits only briefly for its listeners. */
  private static void until(BooleanSupplier heard) {
    long deadline = System.nanoTime() + 30_000_000_000L;
    while (!heard.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("patience with a listener").isPositive();
      LockSupport.parkNanos(5_000_000);
    }
  }

  private static void untilStopped(String workflow, String status) {
    var meters = context.getBean(MeterRegistry.class);
    until(
        () ->
            meters
                    .find("workbench.runs.stopped")
                    .tags("workflow", workflow, "status", status)
                    .counter()
                != null);
  }

  private static JsonNode json(String path, String... body) throws Exception {
    HttpResponse<String> response = send(path, body);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body());
  }

  @Test
  void aToolWaitsForItsApprovalAndEverythingCrossesHttpWhole() throws Exception {
    var application = context.getBean(RefundsApplication.class);

    model.will(Turn.calls("refund", "{\"usd\":9.10}"), Turn.says("Paid ", "back."));
    String ticket = "{\"order_id\":\"A-1\",\"extra\":{\"sum\":[0.125,null]}}";

    JsonNode waiting = json("/runs/T-1", ticket);

    assertThat(context.getBean(RunStore.class)).isInstanceOf(PostgresRunStore.class);
    assertThat(waiting.path("status").asText()).isEqualTo("WAITING");
    assertThat(waiting.path("output").isNull()).isTrue();
    assertThat(waiting.path("input")).hasToString(ticket);
    assertThat(json("/runs/T-1/ticket")).isEqualTo(Json.parse(ticket));
    assertThat(application.paid).as("Spring AI has not run the tool").isEmpty();
    assertThat(model.requests).hasSize(1);
    assertThat(model.requests.getFirst().at("/tools/0/function/parameters/required"))
        .hasToString("[\"usd\"]");
    JsonNode question = json("/questions").get(0);
    assertThat(question).isEqualTo(waiting.at("/questions/0"));
    assertThat(question.path("shown").toString()).contains("9.10");

    String decision =
        "{\"Question\":"
            + question
            + ",\"Reply\":{\"kind\":\"APPROVED\",\"value\":\"\",\"by\":\"%s\"}}";
    assertThat(send("/replies", decision.formatted(" ")).statusCode()).isEqualTo(400);
    JsonNode done = json("/replies", decision.formatted("manager"));

    assertThat(done.path("output").asText()).isEqualTo("Paid back.");
    assertThat(done.path("succeeded").asBoolean()).isTrue();
    assertThat(done.at("/limits/maxWait").asText()).isEqualTo("PT15M");
    assertThat(done.at("/spend/inputTokens").asInt()).isEqualTo(200);
    assertThat(done.at("/spend/costUsd").decimalValue()).isEqualByComparingTo("0.28");
    assertThat(application.paid).map(it -> it.usd()).containsExactly(new BigDecimal("9.10"));
    until(() -> application.pieces.contains("back."));
    assertThat(application.pieces).endsWith("Paid ", "back.");
    assertThat(model.requests.getLast().at("/messages/2/tool_call_id").asText()).isEqualTo("c1");
    assertThat(
            json("/runs/T-1/events")
                .valueStream()
                .map(
                    event ->
                        RunEvent.fromJson(event.path("runId").asText(), event).toJson().toString()))
        .containsExactlyElementsOf(
            workbench.events("T-1", 0).stream().map(event -> event.toJson().toString()).toList());

    untilStopped("support", "completed");
    MeterRegistry meters = context.getBean(MeterRegistry.class);
    assertThat(
            meters
                .get("workbench.tokens")
                .tags("workflow", "support", "type", "output")
                .counter()
                .count())
        .isEqualTo(40);
    assertThat(
            meters
                .get("workbench.calls")
                .tags("workflow", "support", "kind", "agent")
                .timer()
                .count())
        .isEqualTo(2);
  }

  @Test
  void withoutAListenerItAsksOnceAndStillRunsTheToolsItself() {
    var runtime = SpringAiRuntime.of("model", context.getBean(ChatModel.class));
    var application = new RefundsApplication();
    model.will(Turn.calls("refund", "{\"usd\":1}"));

    try (Workbench quiet =
        Workbench.builder()
            .store(RunStores.inMemory())
            .runtime(runtime)
            .tool(application.refund())
            .role(
                Role.named("clerk")
                    .instructions("Be brief.")
                    .addRoutes(Route.any().withModel("mock-2"))
                    .build())
            .build()) {
      RunResult<String> run =
          quiet.run(
              Workflow.define(
                  "clerk",
                  String.class,
                  String.class,
                  (flow, text) -> flow.agent("help").role("clerk").tools("refund").prompt("Help.")),
              "");
      assertThat(run.questions()).hasSize(1);
      assertThat(run.spend().tokens()).isEqualTo(120);
    }
    JsonNode request = model.requests.getFirst();
    assertThat(request.path("stream").asBoolean()).isFalse();
    assertThat(request.path("model").asText()).isEqualTo("mock-2");
    assertThat(request.at("/messages/0/role").asText()).isEqualTo("system");
    assertThat(application.paid).isEmpty();
  }

  @Test
  void aRateLimitAndABrokenStreamAreTriedAgain() {
    model.will(
        Turn.fails(429, "Slow down."), new Turn(200, List.of("Half"), "", ""), Turn.says("Whole"));

    assertThat(workbench.run(ASK, "").output()).isEqualTo("Whole");
  }

  @Test
  void aBadKeyStopsTheRunAndAnAnswerCutOffIsNoAnswer() {
    model.will(Turn.fails(401, "Incorrect API key sk-dummy123456."));
    assertThat(workbench.run(ASK, "").failures())
        .singleElement()
        .satisfies(
            failure -> {
              assertThat(failure.kind()).isEqualTo(Failure.Kind.FATAL);
              assertThat(failure.message()).contains("check the key").doesNotContain("dummy123");
            });

    model.will(new Turn(200, List.of("Half"), "", "length"));
    RunResult<String> cut = workbench.run(ASK, "", RunOptions.defaults().withLabel("tenant", "x"));
    assertThat(cut.failures().toString()).contains("ran out of output tokens");
    assertThat(cut.spend().tokens()).isEqualTo(120);

    untilStopped("other", "failed");
    assertThat(context.getBean(MeterRegistry.class).getMeters())
        .filteredOn(meter -> meter.getId().getName().startsWith("workbench."))
        .map(meter -> meter.getId().getTag("workflow"))
        .contains("other")
        .isSubsetOf("support", "other");
  }

  @Test
  void healthIsReported() throws Exception {
    assertThat(json("/actuator/health").at("/components/workbench/status").asText())
        .isEqualTo("UP");
  }

  @Test
  void ourTemplatesSetUpNoMustacheViews() {
    assertThat(context.containsBean("mustacheViewResolver")).isFalse();
  }
}
