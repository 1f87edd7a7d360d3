package io.agentworkbench.templates.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.ToolServer;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.SandboxSettings;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectConfigTest {
  private static final String FULL =
      """
      runtime: pi
      runtimes:
        local:
          provider: ollama
          concurrency: 2
          settings: {model: qwen3, retries: 3, args: [a, b], unset: }
        pi:
      roles:
        审查:
          runtime: local
          model: 4.10
          thinking: high
          fallbacks:
            - {runtime: pi, family: glm}
          commands: mvn verify
          tools: [WebFetch]
          instructions: Be strict.
          readOnly: true
        plain:
          commands: [make]
      limits: {maxAgents: 7, maxCost: 2.50, timeout: 10m, maxTokens: 1000}
      concurrency: 3
      outputPaths: [build/]
      checks:
        - mvn -q verify
        - true
      develop:
        allowSameFamilyReview: true
      """;

  @TempDir Path project;

  @Test
  void readsEveryPartFromAFileWithCrlfAndABom() throws IOException {
    Files.createDirectory(project.resolve(".agents"));
    Files.writeString(project.resolve(ProjectConfig.PATH), "\uFEFF" + FULL.replace("\n", "\r\n"));

    ProjectConfig config = ProjectConfig.load(project);

    assertThat(config.defaultRuntime()).contains("pi");
    assertThat(config.runtimes())
        .containsExactly(
            new RuntimeConfig(
                "local",
                "ollama",
                Map.of("model", "qwen3", "retries", 3, "args", List.of("a", "b")),
                OptionalInt.of(2)),
            new RuntimeConfig("pi", "pi", Map.of(), OptionalInt.empty()));
    Role reviewer = config.role("审查").orElseThrow();
    assertThat(reviewer.routes())
        .containsExactly(
            Route.to("local").withModel("4.10").withThinking("high"),
            Route.to("pi").withFamily("glm"));
    assertThat(reviewer.commands()).containsExactly("mvn verify");
    assertThat(reviewer.readOnly()).isTrue();
    assertThat(reviewer.tools()).containsExactly("WebFetch");
    assertThat(reviewer.instructions()).contains("Be strict.");
    assertThat(config.role("plain").orElseThrow().routes()).isEmpty();
    assertThat(config.limits())
        .isEqualTo(
            Limits.builder()
                .maxAgentCalls(7)
                .maxCostUsd(new BigDecimal("2.50"))
                .timeout(Duration.ofMinutes(10))
                .maxTokens(1000)
                .build());
    assertThat(config.concurrency()).hasValue(3);
    assertThat(config.outputPaths()).containsExactly("build/");
    assertThat(config.checks()).containsExactly("mvn -q verify", "true");
    assertThat(config.section("develop").path("allowSameFamilyReview").asBoolean()).isTrue();
    assertThat(config.where("develop", "allowSameFamilyReview")).endsWith("workbench.yaml:28");
  }

  @Test
  void aProjectWithoutTheFileHasTheDefaults() {
    ProjectConfig config = ProjectConfig.load(project);

    assertThat(config.limits()).isEqualTo(Limits.defaults());
    assertThat(config.defaultRuntime()).isEmpty();
    assertThat(config.section("develop").isMissingNode()).isTrue();
  }

  @Test
  void aFileWithTheOtherExtensionIsNotIgnored() throws IOException {
    Files.createDirectory(project.resolve(".agents"));
    Files.writeString(project.resolve(".agents/workbench.yml"), "limits: {maxCost: 1}");

    assertThatThrownBy(() -> ProjectConfig.load(project)).hasMessageContaining("rename");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          limts: {}                          | Did you mean 'limits'?
          maxCost: 3                         | Move it under 'limits:'
          limits: {maxCosts: 1}              | Did you mean 'maxCost'?
          limits: {maxCost: -1}              | cannot be negative
          limits: {timeout: soon}            | such as 90s
          concurrency: 0                     | from 1 up
          roles: {a: {modle: x}}             | Did you mean 'model'?
          roles: {a: {fallbacks: [{}]}}      | needs a route
          roles: [a]                         | must be keys with values
          runtimes: {a: {program: x}}        | settings
          checks: [""]                       | is empty
          checks: [{echo: hi}]               | quote it
          outputPaths: [../out]              | outside the project
          """)
  void aMistakeIsNamedWithItsLineAndRemedy(String yaml, String remedy) {
    assertThatThrownBy(() -> ProjectConfig.parse("# defaults\n" + yaml, "w.yaml"))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageStartingWith("w.yaml:2: ")
        .hasMessageContaining(remedy);
  }

  @Test
  void readsTheSandboxAndRefusesWhatItDoesNotKnow() {
    assertThat(
            ProjectConfig.parse(
                    "sandbox: {mode: off, network: agents, writable: [~/a], hidden: .env}", "f")
                .sandbox())
        .isEqualTo(
            SandboxSettings.builder()
                .mode(SandboxSettings.Mode.OFF)
                .network(SandboxSettings.Network.AGENTS)
                .addWritable("~/a")
                .addHidden(".env")
                .build());
    assertThatThrownBy(() -> ProjectConfig.parse("sandbox:\n  mode: on\n  hiden: [a]", "f"))
        .hasMessageContainingAll("f:2", "required", "f:3", "hidden");
  }

  @Test
  void aPriceNeedsInputAndOutputAndItsCacheCostsAsInputUnlessItSays() {
    assertThat(
            ProjectConfig.parse("prices: {m: {input: 2.5, output: 10.0, cacheRead: 0.25}}", "f")
                .prices())
        .containsExactly(Map.entry("m", Price.perMillion(2.5, 10).withCache(0.25, 2.5)));
    assertThatThrownBy(
            () ->
                ProjectConfig.parse(
                    "prices:\n  a: {input: 1}\n  b: {input: -1, output: 1}\n  c:", "f"))
        .hasMessageContainingAll(
            "f:2: 'output' is missing", "f:3: a price cannot be negative", "f:4: a price needs");
  }

  @Test
  void aRoleNamesHostToolsAndMcpServers() throws IOException {
    Files.createDirectory(project.resolve(".agents"));
    String role =
        "roles:\n  clerk:\n    hostTools: [refund]\n    mcpServers:\n      docs: {command: [docs, --stdio], variables: [%s]}\n";
    Files.writeString(project.resolve(ProjectConfig.PATH), role.formatted("DOCS_TOKEN"));

    assertThat(ProjectConfig.load(project).roles())
        .containsExactly(
            Role.named("clerk")
                .addHostTools("refund")
                .putMcpServers(
                    "docs", ToolServer.command("docs", "--stdio").withVariables("DOCS_TOKEN"))
                .build());

    Files.writeString(project.resolve(ProjectConfig.PATH), role.formatted("DOCS_TOKEN=abc"));
    assertThatThrownBy(() -> ProjectConfig.load(project))
        .hasMessageContaining("names of environment variables");
  }
}
