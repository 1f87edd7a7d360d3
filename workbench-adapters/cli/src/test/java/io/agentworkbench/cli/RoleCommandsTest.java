package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoleCommandsTest {
  private static final String SCRIPT =
      """
    export const meta = {name: 'review', description: 'Reviews'}
    try { return await parallel([() => agent('Review.', {agentType: 'checker'})]) } catch (e) { return [] }
    """;

  private final CliFixture cli;

  RoleCommandsTest(@TempDir Path folder) {
    cli = new CliFixture(folder);
    cli.agents().onAny().answer("fine");
    cli.write("a.js", SCRIPT);
  }

  private void checker(String header) {
    cli.write(".claude/agents/checker.md", "---\n" + header + "\n---\nLook closely.\n");
  }

  @Test
  void aBrokenRoleStopsTheRunsThatNameItUntilItIsMended() {
    checker("tools: [Read, Grep");
    cli.write(".agents/workbench.yaml", "roles:\n  checker:\n    model: opus\n");
    cli.write("named.yaml", "name: named\nsteps:\n  - {agent: Review., role: checker}\n");
    assertThat(cli.run("run", "named.yaml", "--runtime", "fake").exits(2).err())
        .contains("'checker' cannot be loaded", "checker.md:");
    assertThat(cli.run("run", "a.js", "--runtime", "fake", "--run-id", "r").exits(1).err())
        .contains("'checker' cannot be loaded");
    assertThat(cli.agents().requests()).isEmpty();

    cli.write("other.yaml", "name: other\nsteps:\n  - agent: Review.\n");
    cli.run("run", "other.yaml", "--runtime", "fake").exits(0);
    checker("description: Use it: always\ntools: [Read, Grep]");
    cli.run("resume", "r").exits(0);
    AgentRequest request = cli.agents().requests().getLast();
    assertThat(request.readOnly()).isTrue();
    assertThat(request.prompt()).startsWith("Look closely.");
  }

  @Test
  void anAgentTypeThatNothingDefinesStopsTheScript() {
    assertThat(cli.run("run", "a.js", "--runtime", "fake", "--run-id", "r").exits(1).err())
        .contains("no role has that name");
    assertThat(cli.agents().requests()).isEmpty();
    cli.write(
        ".agents/workbench.yaml",
        "roles:\n  checker:\n    onlyTools: [Read]\n    deniedTools: WebFetch\n");
    cli.run("resume", "r").exits(0);
    assertThat(cli.agents().requests().getLast().onlyTools()).hasValue(List.of("Read"));
    assertThat(cli.agents().requests().getLast().deniedTools()).containsExactly("WebFetch");
  }

  @Test
  void aProgramGetsARestrictedWriterOnlyIfItSaysThatItRestricts() {
    checker("tools: Read, Edit");
    String program = cli.program("agent", "cat >../request; echo '{\"text\": \"fine\"}'");
    assertThat(cli.run("run", "a.js", "--exec", program, "--run-id", "r").exits(1).err())
        .contains("restrictsTools");
    assertThat(cli.dir().resolveSibling("request")).doesNotExist();
    cli.write(
        ".agents/workbench.yaml",
        "runtimes:\n  exec:\n    settings:\n      restrictsTools: true\n");
    cli.run("resume", "r").exits(0);
    assertThat(cli.dir().resolveSibling("request"))
        .content()
        .contains("\"onlyTools\":[\"Read\",\"Edit\"]");
  }
}
