package io.agentworkbench.langchain4j.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.langchain4j.ChatModels;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.testing.FakeAgentContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelApiTest {
  private static final JsonNode SCHEMA =
      Shape.toJson(Map.of("type", "object", "properties", Map.of("a", Map.of("type", "string"))));

  @TempDir Path folder;
  private MockApi server;

  static Stream<ModelApi> apis() {
    return Stream.of(new ModelApi.Anthropic(), new ModelApi.OpenAi(), new ModelApi.Ollama());
  }

  static Usage usage(ModelApi api) {
    return Usage.tokens(130, 20).withCache(api instanceof ModelApi.Ollama ? 0 : 30, 0);
  }

  @BeforeEach
  void start() throws IOException {
    server = new MockApi();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void allAreFoundByName() {
    assertThat(ServiceLoader.load(AgentRuntime.Provider.class))
        .map(AgentRuntime.Provider::name)
        .containsExactly("anthropic", "openai", "ollama");
  }

  @ParameterizedTest
  @MethodSource("apis")
  void sendsModelKeySchemaAndImageAndReportsWhatWasServed(ModelApi api) throws Exception {
    Path image = Files.writeString(folder.resolve("a.png"), "pixels");

    AgentResult result =
        call(server.runtime(api), r -> r.model("m2").schema(SCHEMA).addImages(image));

    assertThat(result.model()).hasValue("m2-served");
    assertThat(result.usage()).isEqualTo(usage(api));
    assertThat(server.lastBody().findValue("properties")).isEqualTo(SCHEMA.path("properties"));
    assertThat(server.lastBody().toString()).contains("cGl4ZWxz");
    assertThat(server.requests.getLast().headers()).contains("sk-0123456789").doesNotContain("h2c");
  }

  @ParameterizedTest
  @MethodSource("apis")
  void aRefusedSchemaStillReachesTheModelInThePrompt(ModelApi api) throws Exception {
    server.respond(400, "This format is not supported.");

    assertThat(call(server.runtime(api), r -> r.schema(SCHEMA)).text()).isEqualTo("Done.");

    assertThat(server.lastBody().findValue("properties")).isNull();
    assertThat(server.lastBody().path("messages").toString()).contains("properties");
  }

  @ParameterizedTest
  @MethodSource("apis")
  void anAnswerThatWasCutShortFailsAndIsStillCounted(ModelApi api) {
    server.cutShort = true;

    AgentException failure = failure(server.runtime(api), Kind.CALL);

    assertThat(failure).hasMessageContaining("raise 'maxTokens'");
    assertThat(failure.usage()).isEqualTo(usage(api));
  }

  @ParameterizedTest
  @ValueSource(strings = {"refusal", "model_context_window_exceeded"})
  void anAnswerThatBrokeOffIsNoAnswer(String reason) {
    server.respond(
        200,
        """
        {"content": [{"type": "text", "text": "Half an"}], "stop_reason": "%s", "usage": {}}
        """
            .formatted(reason));

    assertThat(failure(server.runtime(new ModelApi.Anthropic()), Kind.CALL))
        .hasMessageContaining("no whole answer");
  }

  @ParameterizedTest
  @MethodSource("apis")
  void failuresAreSortedWithoutRetriesAndWithoutTheKey(ModelApi api) {
    AgentRuntime runtime = server.runtime(api);
    server.respond(401, "Wrong key sk-0123456789");
    server.respond(404, "No model m1");
    server.respond(429, "{\"code\": \"insufficient_quota\"}");
    server.respond(529, "Overloaded");
    server.respond(400, "Too long");
    server.respond(200, "<html>");

    assertThat(failure(runtime, Kind.FATAL)).hasMessageContaining("(HTTP 401: Wrong key [key])");
    assertThat(failure(runtime, Kind.FATAL)).hasMessageContaining("correct the model");
    assertThat(failure(runtime, Kind.FATAL)).hasMessageContaining("usage limit");
    assertThat(failure(runtime, Kind.TRANSIENT)).hasMessageContaining("Overloaded");
    assertThat(failure(runtime, Kind.CALL)).hasMessageContaining("Too long");
    assertThat(failure(runtime, Kind.CALL)).hasMessageContaining("check 'baseUrl'");
    server.close();
    assertThat(failure(runtime, Kind.TRANSIENT)).hasMessageContaining("server is running");
  }

  @Test
  void eachApiGetsTheThinkingLevelInItsOwnWay() throws Exception {
    for (ModelApi api : apis().toList()) {
      call(server.runtime(api), request -> request.thinking("high").schema(SCHEMA));
    }

    assertThat(server.requests.get(0).body().at("/output_config/effort").asText())
        .isEqualTo("high");
    assertThat(server.requests.get(1).body().path("reasoning_effort").asText()).isEqualTo("high");
    assertThat(server.requests.get(2).body().path("think").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @MethodSource("apis")
  void theRouteMayNameTheOnlyModel(ModelApi api) throws Exception {
    AgentRuntime runtime = api.create(Map.of("baseUrl", server.url()), variable -> null);

    assertThat(call(runtime, request -> request.model("m2")).model()).hasValue("m2-served");
    assertThat(failure(runtime, Kind.FATAL)).hasMessageContaining("has no model");
  }

  @Test
  void keyAndAddressComeFromTheUsualVariables() throws Exception {
    Map<String, String> variables =
        Map.of("ANTHROPIC_BASE_URL", server.url() + "/v1/", "ANTHROPIC_API_KEY", "sk-abc\n");
    AgentRuntime runtime = new ModelApi.Anthropic().create(Map.of("model", "opus"), variables::get);

    call(runtime, request -> {});

    assertThat(server.requests.getLast().headers()).contains("[sk-abc]");
    assertThat(runtime.family()).hasValue("claude");
    assertThat(runtime.diagnose()).isEmpty();
  }

  @Test
  void whatIsMissingIsDiagnosedWithItsRemedy() {
    assertThat(apis().flatMap(api -> api.create(Map.of(), variable -> null).diagnose().stream()))
        .containsExactly(
            "The runtime 'anthropic' has no API key: set ANTHROPIC_API_KEY to a valid key.",
            "The runtime 'openai' has no API key: set OPENAI_API_KEY to a valid key.",
            "The runtime 'ollama' has no model: name one in the setting 'model' or in the role's route.");

    Map<String, ?> settings = Map.of("baseUrl", server.url(), "apiKeyVariable", "MY_KEY");
    assertThat(failure(new ModelApi.OpenAi().create(settings, variable -> null), Kind.FATAL))
        .hasMessageContaining("set MY_KEY");
  }

  @Test
  void aWrongSettingIsRefusedWithoutRepeatingItsValue() {
    Map.of(
            "url",
            "sk-1",
            "baseUrl",
            "sk-1",
            "maxTokens",
            0,
            "apiKeyVariable",
            "sk-1",
            "model",
            List.of())
        .forEach(
            (key, value) ->
                assertThatThrownBy(() -> new ModelApi.OpenAi().create(Map.of(key, value)))
                    .isInstanceOf(WorkbenchException.class)
                    .hasMessageContaining("setting '" + key + "'")
                    .hasMessageNotContaining("sk-1"));
  }

  @Test
  void theManualsSettingsAreValid() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("workbench.root"), "docs/runtimes.md"));
    String yaml = manual.replaceFirst("(?s).*?## Model APIs.*?```yaml(.*?)```.*", "$1");
    JsonNode example = new YAMLMapper().readTree(yaml).at("/runtimes/deepseek");
    Map<String, ?> settings =
        new YAMLMapper().readerForMapOf(String.class).readValue(example.path("settings"));
    ModelApi api = new ModelApi.OpenAi();

    assertThat(example.path("provider").asText()).isEqualTo(api.name());
    assertThat(api.create(settings, variable -> null).family()).hasValue("deepseek");
  }

  @Test
  void aHostCanPassAModelThatItBuilt() throws Exception {
    String url = server.url();
    ChatModel model =
        OpenAiChatModel.builder().baseUrl(url).modelName("qwen3").maxRetries(0).build();
    AgentRuntime planner = ChatModels.runtime("planner", model);

    assertThat(planner.family()).hasValue("qwen");
    assertThat(call(planner, request -> {}).model()).hasValue("qwen3-served");
  }

  @Test
  void whatABareModelDoesNotReportIsUnknown() throws Exception {
    ChatModel bare =
        new ChatModel() {
          @Override
          public ChatResponse doChat(ChatRequest request) {
            assertThat(request.responseFormat()).isNull();
            return ChatResponse.builder().aiMessage(AiMessage.from("{}")).build();
          }
        };

    assertThat(call(ChatModels.runtime("bare", bare), request -> request.schema(SCHEMA)))
        .isEqualTo(AgentResult.ofText("{}"));
  }

  private AgentException failure(AgentRuntime runtime, Kind kind) {
    AgentException failure =
        catchThrowableOfType(AgentException.class, () -> call(runtime, r -> {}));
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
    return failure;
  }

  private AgentResult call(AgentRuntime runtime, Consumer<AgentRequest.Builder> details)
      throws InterruptedException {
    try (FakeAgentContext context = new FakeAgentContext(folder)) {
      AgentRequest.Builder request = context.request("Plan it.", folder);
      details.accept(request);
      return runtime.call(request.build(), context);
    }
  }

  @ParameterizedTest
  @MethodSource("apis")
  void retryAfterIsPassedOnInEitherForm(ModelApi api) {
    Function<String, Optional<Duration>> wait =
        header -> {
          server.retryAfter = header;
          server.respond(429, "Slow down");
          return failure(server.runtime(api), Kind.TRANSIENT).retryAfter();
        };
    assertThat(wait.apply("45")).hasValue(Duration.ofSeconds(45));
    assertThat(
            wait.apply(
                    DateTimeFormatter.RFC_1123_DATE_TIME.format(
                        ZonedDateTime.now(ZoneOffset.UTC).plusHours(2)))
                .orElseThrow())
        .isCloseTo(Duration.ofHours(2), Duration.ofMinutes(1));
    assertThat(wait.apply("soon")).isEmpty();
  }

  @Test
  void aRefusalOfTheContentIsNotSentAgain() {
    server.respond(
        200,
        "{\"choices\": [{\"message\": {\"refusal\": \"No usage limit tricks.\"}, \"finish_reason\": \"stop\"}]}");
    assertThatThrownBy(
            () -> call(server.runtime(new ModelApi.OpenAi()), request -> request.schema(SCHEMA)))
        .isInstanceOfSatisfying(
            AgentException.class, e -> assertThat(e.kind()).isEqualTo(Kind.CALL));
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void aRoleWithToolsIsRefusedAndOneThatOnlyDeniesIsNot() {
    AgentRuntime runtime = server.runtime(new ModelApi.OpenAi());
    assertThat(runtime.refusal(Role.named("r").onlyTools(List.of("Read")).build()).orElseThrow())
        .contains("Read");
    assertThat(runtime.refusal(Role.named("r").addTools("WebSearch").build())).isPresent();
    assertThat(runtime.refusal(Role.named("r").addDeniedTools("Bash").build())).isEmpty();
  }

  @Test
  void thinkingThatShowsOnlyInTheTotalCountsAsOutput() throws Exception {
    server.respond(
        200,
        """
        {"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}],
         "usage": {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 512}}
        """);

    assertThat(call(server.runtime(new ModelApi.OpenAi()), request -> {}).usage())
        .isEqualTo(Usage.tokens(10, 502));
  }
}
