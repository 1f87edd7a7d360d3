package io.agentworkbench.templates.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.engine.Workbench;
import io.agentworkbench.spi.AgentRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginsTest {
  private Bench bench;
  private Path plugin;

  @BeforeEach
  void writeThePluginOfTheManual(@TempDir Path folder) {
    bench = new Bench(folder);
    plugin =
        bench.write("support/plugin.yaml", Bench.documented("plugins.md", "support")).getParent();
    bench.write("support/intents/reply.yaml", Bench.documented("plugins.md", "reply"));
    bench.write("support/roles/writer.md", "---\nname: writer\n---\nYou answer tickets.");
    bench.write("support/skills/house-style/SKILL.md", "---\nname: house-style\n---\nNo jargon.");
    bench.write("support/scripts/lookup.py", "pass");
    workflow("{agent: 'Answer ${ticket}, ${tone}.', role: writer, skills: house-style}");
  }

  private void workflow(String step) {
    bench.write(
        "support/workflows/reply.yaml",
        "name: reply\ninputs: {ticket: integer, tone: string}\nsteps:\n  - " + step);
  }

  private WorkflowPlugin load() {
    return YamlWorkflows.create().loadPlugin(plugin);
  }

  @Test
  void itsIntentStartsItsWorkflowWithItsRoleAndSkill() {
    bench.agents.onRole("writer").answer("Dear user");
    try (Workbench workbench = bench.engine().build()) {
      Intents.Handled handled =
          workbench.run(Intents.of(load().intents()).workflow(), "回复工单42").output();
      assertThat(handled.output().asText()).isEqualTo("Dear user");
    }
    AgentRequest request = bench.agents.requests().getFirst();
    assertThat(request.prompt()).contains("You answer tickets.", "No jargon.", "friendly");
    assertThat(request.data().get("ticket").intValue()).isEqualTo(42);
  }

  @Test
  void itsCriticsHaveItsRolesToo() {
    bench.agents.onAny().answer("Dear user");
    workflow("{agent: Go., critic: {agent: It is polite., role: writer}, retries: 0}");
    Bench.run(bench.engine(), load().workflows().getFirst(), "{ticket: 1, tone: dry}");
    assertThat(bench.agents.requests().get(1).prompt())
        .contains("It is polite.", "You answer tickets.");
  }

  @Test
  void itsScriptsHaveItsRolesToo() {
    bench.agents.onRole("writer").answer("Dear user");
    bench.write(
        "support/scripts/lookup.py", "import workbench\nworkbench.agent('Go.', role='writer')");
    workflow("script: scripts/lookup.py");
    Bench.run(
        bench.engine(),
        YamlWorkflows.create().allowingScripts().loadPlugin(plugin).workflows().getFirst(),
        "{ticket: 1, tone: dry}");
    assertThat(bench.agents.requests().getFirst().prompt()).contains("You answer tickets.");
  }

  @Test
  void oneMistakeLoadsNothingAndAllAreListed() {
    bench.write("support/roles/writer.md", "No front matter.");
    workflow("{agent: Go., readonly: true}");
    assertThatThrownBy(this::load)
        .hasMessageContainingAll(
            "Nothing of the plugin 'support'", "writer.md:1:", "reply.yaml:4: unknown key");
  }

  @Test
  void anIntentMustSupplyTheInputsOfItsWorkflow() {
    bench.write("support/intents/reply.yaml", "name: reply\nexamples: [reply]\nworkflow: reply");
    assertThatThrownBy(this::load)
        .hasMessageContaining("reply.yaml:3: 'reply' needs the input 'ticket'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside.py",
        "scripts/../../outside.py",
        "..\\outside.py",
        "link.py",
        "up/outside.py",
        "ABSOLUTE"
      })
  void aPathThatLeavesTheFolderIsRefused(String path) throws IOException {
    Path outside = bench.write("outside.py", "pass");
    Files.createSymbolicLink(plugin.resolve("link.py"), outside);
    Files.createSymbolicLink(plugin.resolve("up"), bench.root);
    bench.write(
        "support/plugin.yaml",
        "name: p\nscripts:\n  - " + path.replace("ABSOLUTE", outside.toString()));
    assertThatThrownBy(this::load).hasMessageContainingAll("plugin.yaml:3:", "leaves the folder");
  }

  @Test
  void aPathThatStaysInsideIsAccepted() throws IOException {
    Files.createSymbolicLink(plugin.resolve("link.py"), plugin.resolve("scripts/lookup.py"));
    bench.write("support/plugin.yaml", "name: p\nscripts: [link.py, roles/../scripts/lookup.py]");
    assertThat(load().name()).isEqualTo("p");
  }

  @Test
  void aSkillFileThatLinksOutIsRefused() throws IOException {
    Path skill = plugin.resolve("skills/house-style/SKILL.md");
    Files.createSymbolicLink(skill, Files.move(skill, bench.root.resolve("SKILL.md")));
    assertThatThrownBy(this::load).hasMessageContaining("leaves the folder");
  }

  @Test
  void aWorkflowRunsOnlyTheScriptsThatTheManifestLists() {
    workflow("script: scripts/lookup.py");
    assertThat(load().workflows()).hasSize(1);
    bench.write("support/scripts/other.py", "pass");
    workflow("script: scripts/other.py");
    assertThatThrownBy(this::load)
        .hasMessageContaining("reply.yaml:4: 'scripts/other.py' is not registered");
  }
}
