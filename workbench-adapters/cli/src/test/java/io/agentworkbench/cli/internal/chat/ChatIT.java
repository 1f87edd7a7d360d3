package io.agentworkbench.cli.internal.chat;

import static io.agentworkbench.telegram.StandInTelegram.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.cli.Main;
import io.agentworkbench.telegram.StandInTelegram;
import io.agentworkbench.telegram.StandInTelegram.Sent;
import io.agentworkbench.telegram.Telegram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serve} as a process of its own, whose environment holds the token. */
class ChatIT {
  private CliFixture cli;
  private Process serve;

  @AfterEach
  void kill() {
    serve.destroyForcibly().onExit().join();
  }

  @Test
  void aTaskOutlivesAKillAndNoAgentCheckOrFileGetsTheToken(@TempDir Path temp) throws Exception {
    cli = new CliFixture(temp);
    Path seen = temp.resolve("seen");
    String agent =
        cli.program("agent", "cat >/dev/null; env >>" + seen + "; echo '{\"text\": \"Planned.\"}'");
    cli.write(
        ".agents/workbench.yaml",
        "{runtime: exec, runtimes: {exec: {settings: {program: '" + agent + "'}}}}");
    cli.write(
        ".agents/workflows/ship.yaml",
        """
        name: ship
        inputs: {goal: string}
        steps:
          - agent: Plan.
          - command: '%s'
          - approval: Ship.
        """
            .formatted(cli.program("check", "env >>" + seen + "; echo checked >>" + seen)));
    try (StandInTelegram telegram = new StandInTelegram()) {
      cli.write(
          "../home/.config/workbench/chat.yaml",
          "{telegram: {server: '%s'}, projects: {shop: {dir: '%s', workflow: ship}}}"
              .formatted(telegram.address(), cli.dir()));

      String invitation = start();
      telegram.say(7, invitation.substring(invitation.indexOf("/pair")));
      telegram.say(7, "Ship it");
      Sent question = telegram.take("To ask for changes");
      telegram.say(7, "/help");
      telegram.awaitConfirmed();
      kill();
      telegram.deliverAllAgain();
      assertThat(start()).doesNotContain("/pair");
      Path workflow = cli.dir().resolve(".agents/workflows/ship.yaml");
      Path aside = Files.move(workflow, temp.resolve("aside"));
      telegram.press(question, "Approve");
      Sent stuck = telegram.take("It cannot go on");
      Files.move(aside, workflow);
      telegram.reply(stuck, "/resume");
      telegram.take(": completed. 1 agent call");
    }

    assertThat(cli.run("runs", "--json").json().path("runs")).hasSize(1);
    assertThat(seen).content().contains("MARK=inherited", "checked").doesNotContain(TOKEN);
    try (Stream<Path> files = Files.walk(cli.state())) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(file.toFile()).binaryContent().asString().doesNotContain(TOKEN));
    }
  }

  /** Gives what it says of Telegram. */
  private String start() throws IOException {
    ProcessBuilder process =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--port=0",
            "--state=" + cli.state());
    process.environment().clear();
    process
        .environment()
        .putAll(
            Map.of(
                "PATH",
                "/usr/bin:/bin",
                "HOME",
                cli.home().toString(),
                "MARK",
                "inherited",
                Telegram.TOKEN_VARIABLE,
                TOKEN));
    serve = process.directory(cli.dir().toFile()).redirectErrorStream(true).start();
    StringBuilder said = new StringBuilder();
    return serve
        .inputReader()
        .lines()
        .filter(line -> said.append(line).indexOf("Telegram is on") >= 0)
        .findFirst()
        .orElseThrow(() -> new AssertionError(said));
  }
}
