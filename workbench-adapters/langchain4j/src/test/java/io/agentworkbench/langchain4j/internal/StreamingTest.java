package io.agentworkbench.langchain4j.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpHandler;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.langchain4j.ChatModels;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.testing.FakeAgentContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StreamingTest {
  private static final String APIS = "io.agentworkbench.langchain4j.internal.ModelApiTest#apis";
  private static final Workflow<String, String> REPLY =
      Workflow.define(
          "reply",
          String.class,
          String.class,
          (flow, ticket) -> flow.agent("draft").role("clerk").prompt("Answer."));

  @TempDir Path folder;
  private MockApi server;

  @BeforeEach
  void start() throws IOException {
    server = new MockApi();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @MethodSource(APIS)
  void textReachesAListenerWhileTheModelWritesAndIsNotJournalled(ModelApi api) {
    CountDownLatch heard = new CountDownLatch(1);
    server.handlers.add(
        exchange -> {
          MockStream stream = new MockStream(exchange).say("Grüße,");
          Uninterruptibles.awaitUninterruptibly(heard);
          stream.say(" ").say("Ann\n\n").say("再见.").finish();
        });
    BlockingQueue<String> pieces = new LinkedBlockingQueue<>();
    try (Workbench workbench =
        host(api)
            .textListener(
                text -> {
                  pieces.add(text.text());
                  heard.countDown();
                })
            .build()) {
      RunResult<String> result = workbench.run(REPLY, "ticket");

      assertThat(result.output()).isEqualTo("Grüße, Ann\n\n再见.");
      assertThat(String.join("", pieces)).isEqualTo(result.output());
      assertThat(result.agentCalls().getFirst().usage()).isEqualTo(ModelApiTest.usage(api));
      assertThat(workbench.events(result.runId(), 0))
          .filteredOn(event -> event.toString().contains("Grüße"))
          .hasSize(2);
    }
  }

  @ParameterizedTest
  @MethodSource(APIS)
  void aRolesInstructionsAreTheSystemMessageAndNothingStreamsUnheard(ModelApi api) {
    try (Workbench workbench = host(api).build()) {
      workbench.run(REPLY, "ticket");
    }

    JsonNode body = server.lastBody();
    boolean apart = api instanceof ModelApi.Anthropic;
    assertThat(body.at(apart ? "/system" : "/messages/0").toString())
        .contains("Be brief.", apart ? "text" : "system");
    assertThat(body.at(apart ? "/messages/0" : "/messages/1").toString())
        .contains("Answer.")
        .doesNotContain("Be brief.");
    assertThat(body.path("stream").asBoolean()).isFalse();
  }

  @ParameterizedTest
  @MethodSource(APIS)
  void halfAStreamIsAPassingFaultAndNeverAnAnswer(ModelApi api) {
    List<HttpHandler> breaks =
        List.of(
            exchange -> new MockStream(exchange).say("Refund").close(),
            exchange -> new MockStream(exchange).say("Refund").raw("data: {'cho").close(),
            exchange ->
                new MockStream(exchange)
                    .event("error", "'error': {'type': 'api_error', 'message': 'Internal'}")
                    .close(),
            exchange -> {
              new MockStream(exchange).say("Refund");
              throw new IOException("This drops the connection.");
            });
    for (HttpHandler broken :
        api instanceof ModelApi.Ollama
            ? List.of(breaks.get(0), breaks.get(1), breaks.get(3))
            : breaks) {
      server.handlers.add(broken);
      AgentException failure = failure(server.runtime(api));
      assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(Kind.TRANSIENT);
    }
  }

  @ParameterizedTest
  @MethodSource(APIS)
  void aRefusedStreamIsSortedLikeAnyRequest(ModelApi api) throws Exception {
    AgentRuntime runtime = server.runtime(api);
    server.retryAfter = "45";
    server.respond(429, "rate_limit_error");
    server.respond(401, "Wrong key sk-0123456789");
    assertThat(failure(runtime).retryAfter()).hasValue(Duration.ofSeconds(45));
    assertThat(failure(runtime))
        .hasMessageContaining("no valid credentials (HTTP 401: Wrong key [key])");

    server.handlers.add(
        exchange -> {
          exchange.sendResponseHeaders(400, -1);
          exchange.close();
        });
    server.handlers.add(exchange -> new MockStream(exchange).say("{}").finish());
    try (FakeAgentContext context = new FakeAgentContext(folder).streaming()) {
      JsonNode schema = Shape.toJson(Map.of("type", "object", "properties", Map.of()));
      runtime.call(context.request("Go.", folder).schema(schema).build(), context);
      assertThat(context.reportedText()).containsExactly("{}");
      assertThat(server.requests.get(2).body().findValue("properties")).isNotNull();
    }
  }

  @Test
  void aServerThatCannotStreamIsNotAskedAgainAndASettingMendsIt() throws Exception {
    server.handlers.add(
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          new MockStream(exchange).close();
        });
    AgentException failure = failure(server.runtime(new ModelApi.OpenAi()));
    assertThat(failure.kind()).isEqualTo(Kind.CALL);
    assertThat(failure).hasMessageContaining("set 'stream' to false");

    Map<String, ?> settings = Map.of("baseUrl", server.url(), "model", "m1", "stream", false);
    try (FakeAgentContext context = new FakeAgentContext(folder).streaming()) {
      AgentRuntime runtime = new ModelApi.OpenAi().create(settings, variable -> null);
      assertThat(runtime.call(context.request("Go.", folder).build(), context).text())
          .isEqualTo("Done.");
    }
  }

  @ParameterizedTest
  @MethodSource(APIS)
  void aRunIsCancelledInTheMiddleOfAStream(ModelApi api) throws Exception {
    server.handlers.add(exchange -> new MockStream(exchange).say("Well,"));
    CountDownLatch heard = new CountDownLatch(1);
    try (Workbench workbench = host(api).textListener(text -> heard.countDown()).build()) {
      RunHandle<String> run = workbench.start(REPLY, "ticket", RunOptions.defaults());
      heard.await();
      run.cancel();
      assertThat(run.await().status()).isEqualTo(RunStatus.CANCELLED);
    }
  }

  @Test
  void aHostCanPassAStreamingModelThatItBuilt() throws Exception {
    server.handlers.add(exchange -> new MockStream(exchange).say("One").say(" two").finish());
    var model = OpenAiStreamingChatModel.builder().baseUrl(server.url()).modelName("qwen3").build();
    AgentRuntime runtime = ChatModels.streamingRuntime("own", model);
    try (FakeAgentContext context = new FakeAgentContext(folder)) {
      assertThat(runtime.call(context.request("Go.", folder).build(), context).text())
          .isEqualTo("One two");
      assertThat(context.reportedText()).containsExactly("One", " two");
      assertThat(runtime.defaultModel()).hasValue("qwen3");
    }
  }

  private WorkbenchBuilder host(ModelApi api) {
    return Workbench.builder()
        .store(RunStores.inMemory())
        .runtime(server.runtime(api))
        .role(Role.named("clerk").instructions("Be brief.").build());
  }

  private AgentException failure(AgentRuntime runtime) {
    try (FakeAgentContext context = new FakeAgentContext(folder).streaming()) {
      return catchThrowableOfType(
          AgentException.class,
          () -> runtime.call(context.request("Go.", folder).build(), context));
    }
  }
}
