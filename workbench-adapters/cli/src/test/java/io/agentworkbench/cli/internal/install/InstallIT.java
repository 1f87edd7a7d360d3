package io.agentworkbench.cli.internal.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.cli.Main;
import io.agentworkbench.cli.UserSession;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code /workflow} in the real programs, with a scripted model that does what the entry says. */
class InstallIT {
  @ParameterizedTest
  @CsvSource({"claude-code, claude, --permission-mode=dontAsk", "pi, pi, --approve"})
  void theEntryReachesTheModelAndItsCommandStartsTheWorkflow(
      String agent, String program, String option, @TempDir Path temp) throws Exception {
    CliFixture cli = new CliFixture(temp);
    JsonNode installed = install(cli, agent);
    String start =
        Files.readAllLines(Path.of(installed.path("entry").asText())).stream()
            .filter(line -> line.endsWith("--goal 'GOAL'"))
            .findFirst()
            .orElseThrow();
    cli.gitRepository();

    try (LiveAgents agents = LiveAgents.start(temp.resolve("agents"))) {
      agents.variable("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
      agents.on(
          "<goal>\nAdd a greeting\n</goal>",
          Turn.run(start.replace("GOAL", "Add a greeting") + " --dry-run"),
          Turn.say("Relayed."));

      assertThat(UserSession.run(agents, cli, "/workflow Add a greeting", program, "-p", option))
          .contains("Relayed.");
      assertThat(agents.requests().getLast().text()).contains("\"workflow\":\"develop\"");
    }
  }

  /** Through a launcher, as Claude Code asks about a command as long as the tests' class path. */
  private static JsonNode install(CliFixture cli, String agent) {
    String launcher =
        "exec '%s/bin/java' -cp '%s' %s \"$@\"\n"
            .formatted(
                System.getProperty("java.home"),
                System.getProperty("java.class.path"),
                Main.class.getName());
    System.setProperty("workbench.command", cli.program("workbench", launcher));
    try {
      return cli.run("install", agent, "--json").exits(0).json();
    } finally {
      System.clearProperty("workbench.command");
    }
  }
}
