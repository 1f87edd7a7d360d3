package io.agentworkbench.langchain4j.internal;

import static dev.langchain4j.model.chat.Capability.RESPONSE_FORMAT_JSON_SCHEMA;
import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.ollama.OllamaChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import io.agentworkbench.spi.AgentRuntime;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A provider's API as a runtime that settings can select. */
public abstract class ModelApi implements AgentRuntime.Provider {
  // The engine times calls. The clients' own minute would cut a thinking model off.
  private static final Duration TIMEOUT = Duration.ofDays(1);

  /** What a client is built from. Null leaves the client's default. */
  record Options(
      @Nullable String baseUrl,
      @Nullable String key,
      @Nullable String model,
      @Nullable Integer maxTokens,
      @Nullable String thinking) {
    @Override
    public String toString() {
      return "Options for " + model;
    }
  }

  private final String name;
  private final Optional<String> variablePrefix;

  private ModelApi(String name, Optional<String> variablePrefix) {
    this.name = name;
    this.variablePrefix = variablePrefix;
  }

  abstract ChatModel connect(Options options);

  @Override
  public String name() {
    return name;
  }

  @Override
  public AgentRuntime create(Map<String, ?> settings) {
    return create(settings, System::getenv);
  }

  AgentRuntime create(Map<String, ?> settings, UnaryOperator<@Nullable String> environment) {
    ConfiguredModel model = new ConfiguredModel(this, settings, environment);
    return new ChatRuntime(model.name(), model);
  }

  Optional<String> keyVariable() {
    return variablePrefix.map(prefix -> prefix + "_API_KEY");
  }

  Optional<String> urlVariable() {
    return variablePrefix.map(prefix -> prefix + "_BASE_URL");
  }

  /** Anthropic's Messages API. */
  public static final class Anthropic extends ModelApi {
    // The API demands a limit, and the client's own 1,024 would cut most plans short.
    private static final int MAX_TOKENS = 16_000;

    public Anthropic() {
      super("anthropic", Optional.of("ANTHROPIC"));
    }

    @Override
    ChatModel connect(Options options) {
      String url = options.baseUrl();
      String level = options.thinking();
      var builder =
          AnthropicChatModel.builder()
              // Anthropic's own tools take the address without its version.
              .baseUrl(url == null ? null : url.replaceFirst("(/v1)?/*$", "/v1/"))
              .apiKey(requireNonNullElse(options.key(), "none"))
              .modelName(options.model())
              .maxTokens(requireNonNullElse(options.maxTokens(), MAX_TOKENS))
              .httpClientBuilder(new Http())
              .timeout(TIMEOUT)
              .maxRetries(0);
      // Effort and format share one member of the request, which the client cannot merge.
      if (level == null || level.equals("off")) {
        return builder.supportedCapabilities(RESPONSE_FORMAT_JSON_SCHEMA).build();
      }
      String effort = level.equals("minimal") ? "low" : level;
      return builder.customParameters(Map.of("output_config", Map.of("effort", effort))).build();
    }
  }

  /** OpenAI's Chat Completions API, and the many servers that speak it. */
  public static final class OpenAi extends ModelApi {
    public OpenAi() {
      super("openai", Optional.of("OPENAI"));
    }

    @Override
    ChatModel connect(Options options) {
      return OpenAiChatModel.builder()
          .baseUrl(options.baseUrl())
          .apiKey(options.key())
          .modelName(options.model())
          .maxCompletionTokens(options.maxTokens())
          .reasoningEffort("off".equals(options.thinking()) ? "none" : options.thinking())
          .supportedCapabilities(RESPONSE_FORMAT_JSON_SCHEMA)
          .httpClientBuilder(new Http())
          .timeout(TIMEOUT)
          .maxRetries(0)
          .build();
    }
  }

  /** Ollama's chat API. */
  public static final class Ollama extends ModelApi {
    public Ollama() {
      super("ollama", Optional.empty());
    }

    @Override
    ChatModel connect(Options options) {
      String key = options.key();
      String level = options.thinking();
      return OllamaChatModel.builder()
          .baseUrl(requireNonNullElse(options.baseUrl(), "http://localhost:11434"))
          .customHeaders(key == null ? Map.of() : Map.of("Authorization", "Bearer " + key))
          .modelName(options.model())
          .numPredict(options.maxTokens())
          .think(level == null ? null : !level.equals("off"))
          // By default it would silently drop what does not fit the context.
          .truncate(false)
          .supportedCapabilities(RESPONSE_FORMAT_JSON_SCHEMA)
          .httpClientBuilder(new Http())
          .timeout(TIMEOUT)
          .maxRetries(0)
          .build();
    }
  }
}
