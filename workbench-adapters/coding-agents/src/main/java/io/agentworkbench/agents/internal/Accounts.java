package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts what a program says of its log-in into the words that follow "paid by". */
final class Accounts {
  private Accounts() {}

  /** From {@code claude auth status}. In print mode a key comes before a subscription. */
  static Optional<String> ofClaudeCode(JsonNode status, Map<String, String> variables) {
    String provider = status.path("apiProvider").asText("firstParty");
    if (!provider.equals("firstParty")) {
      return atProviders("Claude Code", List.of(provider));
    }
    if (!variables.getOrDefault("ANTHROPIC_AUTH_TOKEN", "").isBlank()) {
      return Optional.of("the token in ANTHROPIC_AUTH_TOKEN");
    }
    if (!variables.getOrDefault("ANTHROPIC_API_KEY", "").isBlank()) {
      return Optional.of("the API key in ANTHROPIC_API_KEY");
    }
    if (status.hasNonNull("apiKeySource")) {
      return Optional.of(
          "the API key that Claude Code has from " + status.get("apiKeySource").asText());
    }
    String owner = status.hasNonNull("email") ? " (" + status.get("email").asText() + ")" : "";
    return switch (status.path("authMethod").asText()) {
      case "claude.ai" -> Optional.of("your Claude subscription" + owner);
      case "oauth_token" -> Optional.of("the account of Claude Code's OAuth token" + owner);
      default -> Optional.empty();
    };
  }

  /** From {@code codex login status}, which also prints a part of the key. */
  static Optional<String> ofCodex(String status) {
    if (status.contains("API key")) {
      return Optional.of("the API key that `codex login` stored");
    }
    return status.contains("ChatGPT") ? Optional.of("your ChatGPT plan") : Optional.empty();
  }

  /** From {@code pi --list-models}, whose first column has the providers that Pi can use. */
  static Optional<String> ofPi(String models, Optional<String> model, Optional<Path> folder) {
    List<String> usable =
        models
            .lines()
            .skip(1)
            .map(line -> line.strip().split("\\s", 2)[0])
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    Optional<String> chosen =
        model.isPresent()
            ? model.map(name -> name.split("/", 2)[0])
            : folder.flatMap(Accounts::defaultProvider);
    return atProviders("Pi", chosen.filter(usable::contains).map(List::of).orElse(usable));
  }

  static Optional<String> atProviders(String program, List<String> providers) {
    return providers.isEmpty()
        ? Optional.empty()
        : Optional.of(
            providers.stream()
                .collect(
                    joining(
                        "' or '", "the account that " + program + " uses at its provider '", "'")));
  }

  private static Optional<String> defaultProvider(Path folder) {
    try {
      return ProgramJson.parse(Files.readString(folder.resolve("settings.json")))
          .map(settings -> settings.path("defaultProvider").asText());
    } catch (IOException none) {
      return Optional.empty();
    }
  }
}
