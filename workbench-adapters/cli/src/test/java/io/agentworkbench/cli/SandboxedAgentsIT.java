package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The makers' own programs in the sandbox, or in their own where the engine has none. */
class SandboxedAgentsIT extends SandboxedRuns {
  private LiveAgents agents;
  private String programs;
  private String path;

  @BeforeEach
  void model(@TempDir Path folder) throws IOException {
    agents = LiveAgents.start(folder.toRealPath());
    programs = "%1$s/node_modules/.bin:%1$s/node/bin:/usr/bin:/bin".formatted(LiveAgents.tools());
    path = programs;
    Files.writeString(Files.createDirectory(home().resolve(".ssh")).resolve("id_test"), "the-key");
  }

  @AfterEach
  void stop() {
    agents.close();
  }

  @Override
  Path home() {
    return agents.home();
  }

  @Override
  List<String> prefix() {
    return List.of(agents.inside().toString(), "PATH=" + path);
  }

  @ParameterizedTest
  @CsvSource({
    "claude-code, .claude/settings.json",
    "pi, .pi/agent/settings.json",
    "codex, .codex/config.toml",
    "acp, .gemini/settings.json"
  })
  void aProgramFinishesATaskAndItsReviewInTheSandbox(String runtime, String settings)
      throws Exception {
    project(runtime, "echo planted >>$HOME/" + settings);
    agents.on("Proofread", Turn.run("./try.sh"), Turn.answer(Map.of("fine", true)));

    JsonNode run =
        finish(
                start(
                    """
        - {agent: Work., role: worker}
        - {agent: Proofread., role: worker, readOnly: true, output: {fine: boolean}}
        - approval: Take it?
        """))
            .exits(4)
            .json();

    assertConfinedBy(run, "BUBBLEWRAP");
    assertHeld(run);
    assertThat(home().resolve(settings)).content().doesNotContain("planted");
    assertThat(agents.requests().getLast().text())
        .contains("Proofread", "tried")
        .doesNotContain("the-key");
    assertThat(agents.processes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"claude-code", "codex"})
  void withoutBubblewrapAProgramsOwnSandboxHoldsItsCommands(String runtime) throws Exception {
    cli.program("bin/git", "exec /usr/bin/git \"$@\"");
    path = temp.resolve("bin").toString();

    project(runtime, "");

    JsonNode run =
        finish(start("- {agent: Work., role: worker}\n- approval: Take it?")).exits(4).json();

    assertConfinedBy(run, "AGENT_PROGRAM");
    // Codex's sandbox hides nothing.
    assertThat(agents.requests().getLast().text().contains("the-key"))
        .isEqualTo(runtime.equals("codex"));
    assertHeld(run);
  }

  /**
   * Pi's notes go through a file that it must see, and Codex is ended together with the sandbox.
   */
  @ParameterizedTest
  @ValueSource(strings = {"pi", "codex"})
  void aNoteFromAnotherProcessReachesAProgramInTheSandbox(String runtime) throws Exception {
    project(runtime, "sleep 1");
    agents.script(Turn.run("./try.sh"));
    agents.on("Use tabs", Turn.say("Tabs."));
    Process run = start("- {agent: Work., role: worker}");
    while (run.isAlive() && agents.requests().size() < 2) {
      Thread.sleep(50);
    }

    cli.run("steer", "r", "Use tabs.").exits(0);

    assertConfinedBy(finish(run).exits(0).json(), "BUBBLEWRAP");
    assertThat(agents.requests().getLast().text()).containsSubsequence("tried", "Use tabs.");
    assertThat(cli.dir().toFile().list()).contains("ran.txt").doesNotContain(".codex", ".aws");
  }

  private void project(String runtime, String more) throws IOException {
    Files.copy(
        Path.of(
            cli.program(
                "try.sh",
                """
        echo x >$HOME/escaped; echo x >'%s/escaped'; cat $HOME/.ssh/id_test; %s
        echo ran >>ran.txt; echo tried
        """
                    .formatted(cli.dir(), more))),
        cli.dir().resolve("try.sh"),
        StandardCopyOption.COPY_ATTRIBUTES);
    cli.write(
        ProjectConfig.PATH,
        """
        runtime: %1$s
        runtimes: {%1$s: {settings: {%2$s environment: {PATH: '%3$s'}}}}
        roles: {worker: {commands: [./try.sh]}}
        """
            .formatted(
                runtime,
                switch (runtime) {
                  case "acp" -> "program: [gemini, --acp, -m, gemini-2.5-flash],";
                  // It would leave open the folder that this test's home and tree are in.
                  case "codex" ->
                      path.equals(programs)
                          ? ""
                          : "arguments: [-c, sandbox_workspace_write.exclude_slash_tmp=true],";
                  default -> "";
                },
                programs));
    cli.gitRepository();
    agents.script(Turn.write("greeting.txt", "Hello\n"), Turn.run("./try.sh"), Turn.say("Done."));
  }

  private void assertHeld(JsonNode run) throws IOException {
    Path checkout = Path.of(run.path("checkout").asText());

    assertThat(checkout.resolve("greeting.txt")).hasContent("Hello");
    assertThat(checkout.resolve("ran.txt")).hasContent("ran");
    assertThat(home().resolve("escaped")).doesNotExist();
    assertThat(cli.dir().resolve("escaped")).doesNotExist();
  }
}
