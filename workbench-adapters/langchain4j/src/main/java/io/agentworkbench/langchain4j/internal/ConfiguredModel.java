package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A model that settings describe. Nothing is built before the first call. */
final class ConfiguredModel implements ModelSource {
  private static final List<String> SETTINGS =
      List.of(
          "model", "baseUrl", "apiKeyVariable", "apiKey", "maxTokens", "family", "name", "stream");
  private static final List<String> THINKING =
      List.of("off", "minimal", "low", "medium", "high", "xhigh", "max");
  // Local servers take any key, and hiding a short one would garble ordinary text.
  private static final int SHORTEST_SECRET = 8;

  private final ModelApi api;
  private final Map<String, String> settings = new HashMap<>();
  private final UnaryOperator<@Nullable String> environment;
  // Clients take the thinking level when they are built.
  private final Map<Optional<String>, ChatModel> byThinking = new ConcurrentHashMap<>();
  private final Map<Optional<String>, StreamingChatModel> streams = new ConcurrentHashMap<>();

  ConfiguredModel(
      ModelApi api, Map<String, ?> values, UnaryOperator<@Nullable String> environment) {
    this.api = api;
    this.environment = environment;
    values.forEach(this::accept);
    require("maxTokens", "[1-9]\\d{0,8}", "a whole number above zero");
    require(
        "baseUrl", "https?://[\\w.:\\[\\]-]+(/\\S*)?", "a URL such as http://localhost:8000/v1");
    require("stream", "true|false", "true or false");
    require("apiKeyVariable", "[A-Za-z_]\\w*", "the name of a variable, not a key");
  }

  String name() {
    return setting("name").orElse(api.name());
  }

  @Override
  public ChatModel model(AgentRequest request, AgentContext context) {
    Optional<String> level = request.thinking().map(text -> text.strip().toLowerCase(Locale.ROOT));
    Optional<String> problem = keyProblem();
    if (request.model().or(() -> setting("model")).isEmpty()) {
      problem = problem.or(() -> Optional.of(noModel()));
    }
    if (level.isPresent() && !THINKING.contains(level.get())) {
      problem =
          Optional.of(
              sentence(
                  "has no thinking level '" + level.get() + "'",
                  "use one of " + String.join(", ", THINKING)));
    }
    if (problem.isPresent()) {
      throw new AgentException(Kind.FATAL, problem.get());
    }
    return context.wantsText() && setting("stream").map(Boolean::valueOf).orElse(true)
        ? new Streamed(
            streams.computeIfAbsent(level, thinking -> api.stream(options(thinking))),
            context,
            true)
        : byThinking.computeIfAbsent(level, thinking -> api.connect(options(thinking)));
  }

  @Override
  public Optional<String> modelName() {
    return setting("model");
  }

  @Override
  public Optional<String> family() {
    return setting("family")
        .map(ModelFamilies::normalize)
        .or(() -> setting("model").flatMap(ModelFamilies::of));
  }

  @Override
  public String signIn() {
    return keyVariable()
        .filter(variable -> setting("apiKey").isEmpty())
        .map(variable -> "set " + variable + " to a valid key")
        .orElse("give a valid key through the setting 'apiKeyVariable' or 'apiKey'");
  }

  @Override
  public List<String> problems() {
    // An API without keys would otherwise pass for ready though nobody has set it up.
    if (api.keyVariable().isEmpty() && settings.isEmpty()) {
      return List.of(noModel());
    }
    return keyProblem().stream().toList();
  }

  @Override
  public Optional<String> account() {
    return Optional.of(
        setting("apiKey")
            .map(any -> "the API key in the setting 'apiKey'")
            .or(() -> key().flatMap(any -> keyVariable()).map(name -> "the API key in " + name))
            .orElse("whoever runs its server, as it is sent no key"));
  }

  @Override
  public String masked(String text) {
    return key()
        .filter(key -> key.length() >= SHORTEST_SECRET)
        .map(key -> text.replace(key, "[key]"))
        .orElse(text);
  }

  private ModelApi.Options options(Optional<String> thinking) {
    return new ModelApi.Options(
        baseUrl().orElse(null),
        key().orElse(null),
        setting("model").orElse(null),
        setting("maxTokens").map(Integer::valueOf).orElse(null),
        thinking.orElse(null));
  }

  /** A server of the user's own may need no key. */
  private Optional<String> keyProblem() {
    boolean needed =
        setting("apiKeyVariable").isPresent()
            || (api.keyVariable().isPresent() && baseUrl().isEmpty());
    return needed && key().isEmpty()
        ? Optional.of(sentence("has no API key", signIn()))
        : Optional.empty();
  }

  private String noModel() {
    return sentence("has no model", "name one in the setting 'model' or in the role's route");
  }

  private String sentence(String trouble, String remedy) {
    return "The runtime '%s' %s: %s.".formatted(name(), trouble, remedy);
  }

  private Optional<String> baseUrl() {
    return setting("baseUrl").or(() -> api.urlVariable().flatMap(this::variable));
  }

  private Optional<String> key() {
    return setting("apiKey").or(() -> keyVariable().flatMap(this::variable));
  }

  private Optional<String> keyVariable() {
    return setting("apiKeyVariable").or(api::keyVariable);
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.apply(name))
        .map(String::strip)
        .filter(v -> !v.isEmpty());
  }

  private Optional<String> setting(String key) {
    return Optional.ofNullable(settings.get(key));
  }

  private void accept(String key, @Nullable Object value) {
    if (!SETTINGS.contains(key)) {
      throw new WorkbenchException(
          sentence("has no setting '" + key + "'", "use " + String.join(", ", SETTINGS)));
    }
    if (value instanceof Collection<?> || value instanceof Map<?, ?>) {
      throw wrong(key, "a single value");
    }
    if (value != null && !value.toString().isBlank()) {
      settings.put(key, value.toString().strip());
    }
  }

  private void require(String key, String pattern, String expected) {
    if (setting(key).filter(value -> !value.matches(pattern)).isPresent()) {
      throw wrong(key, expected);
    }
  }

  private WorkbenchException wrong(String key, String expected) {
    return new WorkbenchException(
        sentence("has a wrong setting '" + key + "'", "give " + expected));
  }
}
