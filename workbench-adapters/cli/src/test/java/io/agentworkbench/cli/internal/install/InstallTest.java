package io.agentworkbench.cli.internal.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstallTest {
  private static final String SETTINGS = ".claude/settings.local.json";

  private CliFixture cli;

  @BeforeEach
  void checkOut(@TempDir Path temp) {
    cli = new CliFixture(temp);
  }

  @ParameterizedTest
  @CsvSource({
    "claude-code, .claude/skills/workflow/SKILL.md, .claude/skills/workflow/SKILL.md",
    "pi, .pi/prompts/workflow.md, .pi/agent/prompts/workflow.md"
  })
  void addsTheEntryOnceAndOverwritesNothing(String agent, String inProject, String inHome) {
    cli.run("install", agent).exits(0);
    assertThat(cli.dir().resolve(inProject))
        .content()
        .contains("run develop --relayed", "$ARGUMENTS", "--runtime " + agent)
        .doesNotContainPattern("@\\w+@");
    assertThat(cli.run("install", agent).exits(0).out()).contains("already");

    Path mine = cli.write(inProject, "My own.");
    assertThat(cli.run("install", agent).exits(2).err()).contains(inProject, "nothing was changed");
    assertThat(mine).hasContent("My own.");

    cli.run("install", agent, "--user").exits(0);
    assertThat(cli.home().resolve(inHome)).isRegularFile();
  }

  @Test
  void theStopHookJoinsTheSettingsThatAreThere() throws IOException {
    Path file =
        cli.write(
            SETTINGS,
            "\uFEFF{\"model\": \"ü\",\r\n\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"say done\"}]}]}}");

    cli.run("install", "claude-code", "--stop-hook").exits(0);
    cli.run("install", "claude-code", "--stop-hook").exits(0);

    JsonNode settings = Json.read(Files.readString(file));
    assertThat(settings.path("model").asText()).isEqualTo("ü");
    assertThat(settings.findValuesAsText("command")).hasSize(2).startsWith("say done");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{oops", "[]", "{\"hooks\": {\"Stop\": 1}}"})
  void settingsThatCannotBeUnderstoodAreLeftAlone(String text) {
    Path file = cli.write(SETTINGS, text);

    assertThat(cli.run("install", "claude-code", "--stop-hook").exits(2).err())
        .contains("left alone");

    assertThat(file).hasContent(text);
    assertThat(cli.dir().resolve(".claude/skills")).doesNotExist();
  }

  @Test
  void aRelayedRunIsApprovedOnlyAtATerminal() {
    cli.define(
        Workflow.define(
            "ship",
            String.class,
            String.class,
            (flow, goal) -> {
              flow.approval("go").showing(goal);
              return goal;
            }));
    cli.run("run", "ship", "--goal", "x", "--relayed", "--runtime", "fake", "--run-id", "r")
        .exits(4);

    assertThat(cli.run("approve", "r").exits(2).err()).contains("only its user");
    cli.run("resume", "r", "--accept-changes").exits(2);
    cli.run("resume", "r").exits(4);
    cli.run("approve", "r").exits(2);

    cli.typing().run("approve", "r").exits(0);
    cli.run("resume", "r").exits(0);
  }

  @Test
  void aCommandOfTheSameNameIsNotHidden() {
    cli.write(".claude/commands/workflow.md", "My own.");
    assertThat(cli.run("install", "claude-code").exits(2).err()).contains("already defines");
  }
}
