package io.agentworkbench.agents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
  private static final Map<String, String> HOST =
      Map.of(
          "PATH", "/bin",
          "LC_ALL", "C",
          "ANTHROPIC_API_KEY", "a",
          "GITHUB_TOKEN", "g",
          "AWS_SECRET_ACCESS_KEY", "s",
          "PATHOLOGY", "p");

  @Test
  void byDefaultAProgramGetsTheUsualVariablesAndItsOwn() {
    assertThat(narrowed(new Environment(Map.of(), List.of(), true)))
        .containsOnlyKeys("PATH", "LC_ALL", "ANTHROPIC_API_KEY");
  }

  @Test
  void namedVariablesAreAddedAndSetOnesWin() {
    assertThat(
            narrowed(new Environment(Map.of("PATH", "/opt"), List.of("*_TOKEN", "AWS.*"), false)))
        .isEqualTo(Map.of("PATH", "/opt", "GITHUB_TOKEN", "g"));
  }

  @Test
  void onlyTheKeysOfModelProvidersCountAsAProgramsOwn() {
    Map<String, String> variables =
        new HashMap<>(
            Map.of(
                "STRIPE_API_KEY",
                "s",
                "TEMPORAL_API_KEY",
                "t",
                "GROQ_API_KEY",
                "g",
                "ZAI_API_KEY",
                "z"));

    new Environment(Map.of(), List.of(), true).narrow(variables, any -> Environment.MODEL_KEYS);

    assertThat(variables).containsOnlyKeys("GROQ_API_KEY", "ZAI_API_KEY");
  }

  private static Map<String, String> narrowed(Environment environment) {
    Map<String, String> variables = new HashMap<>(HOST);
    environment.narrow(variables, available -> "ANTHROPIC_*");
    return variables;
  }
}
