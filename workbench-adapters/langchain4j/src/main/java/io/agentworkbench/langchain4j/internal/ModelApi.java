package io.agentworkbench.langchain4j.internal;

import static dev.langchain4j.model.chat.Capability.RESPONSE_FORMAT_JSON_SCHEMA;
import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.anthropic.AnthropicStreamingChatModel;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.ollama.OllamaChatModel;
import dev.langchain4j.model.ollama.OllamaStreamingChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import io.agentworkbench.spi.AgentRuntime;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  /** The same model, streaming. The two kinds of client have no builder in common. */
  abstract StreamingChatModel stream(Options options);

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
      return AnthropicChatModel.builder()
          .baseUrl(url(options))
          .apiKey(requireNonNullElse(options.key(), "none"))
          .modelName(options.model())
          .maxTokens(requireNonNullElse(options.maxTokens(), MAX_TOKENS))
          .supportedCapabilities(capabilities(options))
          .customParameters(effort(options))
          .returnThinking(true)
          .httpClientBuilder(new Http())
          .timeout(TIMEOUT)
          .maxRetries(0)
          .build();
    }

    @Override
    StreamingChatModel stream(Options options) {
      return AnthropicStreamingChatModel.builder()
          .baseUrl(url(options))
          .apiKey(requireNonNullElse(options.key(), "none"))
          .modelName(options.model())
          .maxTokens(requireNonNullElse(options.maxTokens(), MAX_TOKENS))
          .supportedCapabilities(capabilities(options))
          .customParameters(effort(options))
          .returnThinking(true)
          .httpClientBuilder(new Http())
          .timeout(TIMEOUT)
          .build();
    }

    /** Anthropic's own tools take the address without its version. */
    private static @Nullable String url(Options options) {
      String url = options.baseUrl();
      return url == null ? null : url.replaceFirst("(/v1)?/*$", "/v1/");
    }

    /** Effort and format share one member of the request, which the client cannot merge. */
    private static Set<Capability> capabilities(Options options) {
      return effort(options).isEmpty() ? Set.of(RESPONSE_FORMAT_JSON_SCHEMA) : Set.of();
    }

    private static Map<String, Object> effort(Options options) {
      String level = options.thinking();
      return level == null || level.equals("off")
          ? Map.of()
          : Map.of("output_config", Map.of("effort", level.equals("minimal") ? "low" : level));
    }
  }

  /** OpenAI's Chat Completions API, and the many servers that speak it. */
  public static final class OpenAi extends ModelApi {
    public OpenAi() {
      super("openai", Optional.of("OPENAI"));
    }

    private static @Nullable String effort(Options options) {
      return "off".equals(options.thinking()) ? "none" : options.thinking();
    }

    @Override
    StreamingChatModel stream(Options options) {
      return new OpenAiStreamingChatModel(
          OpenAiStreamingChatModel.builder()
              .baseUrl(options.baseUrl())
              .apiKey(options.key())
              .modelName(options.model())
              .maxCompletionTokens(options.maxTokens())
              .reasoningEffort(effort(options))
              .httpClientBuilder(new Http())
              .timeout(TIMEOUT)) {
        // Its builder has no way to say so.
        @Override
        public Set<Capability> supportedCapabilities() {
          return Set.of(RESPONSE_FORMAT_JSON_SCHEMA);
        }
      };
    }

    @Override
    ChatModel connect(Options options) {
      return OpenAiChatModel.builder()
          .baseUrl(options.baseUrl())
          .apiKey(options.key())
          .modelName(options.model())
          .maxCompletionTokens(options.maxTokens())
          .reasoningEffort(effort(options))
          .supportedCapabilities(RESPONSE_FORMAT_JSON_SCHEMA)
          .httpClientBuilder(new Http())
          .timeout(TIMEOUT)
          .maxRetries(0)
          .build();
    }
  }

  /** Ollama's chat API. */
  public static final class Ollama extends ModelApi {
    private static final String URL = "http://localhost:11434";

    public Ollama() {
      super("ollama", Optional.empty());
    }

    private static Map<String, String> headers(Options options) {
      return options.key() == null ? Map.of() : Map.of("Authorization", "Bearer " + options.key());
    }

    private static @Nullable Boolean thinks(Options options) {
      return options.thinking() == null ? null : !"off".equals(options.thinking());
    }

    @Override
    StreamingChatModel stream(Options options) {
      return OllamaStreamingChatModel.builder()
          .baseUrl(requireNonNullElse(options.baseUrl(), URL))
          .customHeaders(headers(options))
          .modelName(options.model())
          .numPredict(options.maxTokens())
          .think(thinks(options))
          .truncate(false)
          .supportedCapabilities(RESPONSE_FORMAT_JSON_SCHEMA)
          .httpClientBuilder(new Http())
          .timeout(TIMEOUT)
          .build();
    }

    @Override
    ChatModel connect(Options options) {
      return OllamaChatModel.builder()
          .baseUrl(requireNonNullElse(options.baseUrl(), URL))
          .customHeaders(headers(options))
          .modelName(options.model())
          .numPredict(options.maxTokens())
          .think(thinks(options))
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
