package io.agentworkbench.internal.text;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a model's family from its name, so that all runtimes spell families alike. */
public final class ModelFamilies {
  private static final List<Map.Entry<Pattern, String>> FAMILIES =
      List.of(
          family("claude", "claude|opus|opusplan|sonnet|haiku|fable|anthropic"),
          family("deepseek", "deepseek"),
          family("gemini", "gemini|gemma"),
          family("glm", "glm|chatglm|zhipu"),
          family("qwen", "qwen|qwq"),
          family("kimi", "kimi|moonshot"),
          family("llama", "llama|codellama"),
          family("mistral", "mistral|mixtral|codestral|devstral|magistral|ministral|pixtral"),
          family("nova", "nova"),
          family("grok", "grok"),
          family("minimax", "minimax"),
          family("gpt", "gpt|chatgpt|codex|o[134]|openai"));

  private ModelFamilies() {}

  /** The family of a name such as "claude-sonnet-5" or "openrouter/z-ai/glm-5", if it is known. */
  public static Optional<String> of(String model) {
    // What precedes the slash names a gateway, which serves models of any family.
    String name = model.substring(model.lastIndexOf('/') + 1);
    return FAMILIES.stream()
        .filter(family -> family.getKey().matcher(name).find())
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** The usual spelling of a family, so that "Anthropic" and "claude" compare equal. */
  public static String normalize(String family) {
    return of(family).orElse(family.strip().toLowerCase(Locale.ROOT));
  }

  private static Map.Entry<Pattern, String> family(String name, String words) {
    return Map.entry(Pattern.compile("(?i)(?<![a-z])(" + words + ")(?![a-z])"), name);
  }
}
