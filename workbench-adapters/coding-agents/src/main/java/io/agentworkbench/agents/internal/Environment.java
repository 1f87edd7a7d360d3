package io.agentworkbench.agents.internal;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which variables a program gets, so that unrelated secrets stay out of its reach. */
public final class Environment {
  /** What any program needs in order to run, to reach its service and to build a project. */
  private static final String USUAL =
      """
      PATH HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LANGUAGE LC_* XDG_* DBUS_SESSION_BUS_ADDRESS
      HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
      SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
      JAVA_HOME MAVEN_HOME GRADLE_USER_HOME ANDROID_HOME GOPATH GOROOT CARGO_HOME RUSTUP_HOME
      VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT NVM_DIR VOLTA_HOME DOTNET_ROOT
      """;

  /**
   * The keys of model providers, for a program that can call any of them. Each is named, since
   * {@code *_API_KEY} would also pass on the keys of a payment or mail service.
   */
  static final String MODEL_KEYS =
      Stream.of(
              "AI_GATEWAY",
              "ANT_LING",
              "BASETEN",
              "CEREBRAS",
              "DASHSCOPE",
              "DEEPSEEK",
              "FIREWORKS",
              "GEMINI",
              "GOOGLE_CLOUD",
              "GROQ",
              "KIMI",
              "MINIMAX*",
              "MISTRAL",
              "MOONSHOT",
              "NVIDIA",
              "OPENCODE",
              "OPENROUTER",
              "QWEN*",
              "TOGETHER",
              "XAI",
              "XIAOMI*",
              "ZAI*")
          .map(provider -> provider + "_API_KEY")
          .collect(Collectors.joining(" "));

  private final Map<String, String> set;
  private final List<String> inherited;
  private final boolean defaults;

  public Environment(Map<String, String> set, List<String> inherited, boolean defaults) {
    this.set = Map.copyOf(set);
    this.inherited = List.copyOf(inherited);
    this.defaults = defaults;
  }

  /**
   * Turns a copy of the host's variables into the program's. It works in place, as only that keeps
   * the bytes of values that are not in this JVM's encoding.
   *
   * @param own the program's own variables, between spaces, given all that could be passed on
   */
  void narrow(Map<String, String> variables, Function<Map<String, String>, String> own) {
    variables.putAll(set);
    Stream<String> usual =
        defaults
            ? Pattern.compile("\\s+").splitAsStream(USUAL + own.apply(variables))
            : Stream.empty();
    Predicate<String> passed =
        Stream.concat(usual, inherited.stream())
            .map(name -> Pattern.compile(Pattern.quote(name).replace("*", "\\E.*\\Q")))
            .map(Pattern::asMatchPredicate)
            .reduce(set::containsKey, Predicate::or);
    variables.keySet().removeIf(passed.negate());
  }
}
