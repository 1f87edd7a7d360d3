package io.agentworkbench.cli.internal.spec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workflows in turn on a real repository, with a child process for each agent. */
class SpecDrivenIT {
  private CliFixture cli;
  private Path sloppy;
  private String agent;

  @BeforeEach
  void aTillWrittenInShell(@TempDir Path temp) throws IOException {
    cli = new CliFixture(temp);
    cli.write("Makefile", "test:\n\tsh check.sh\n");
    cli.write(
        "check.sh",
        "for file in lib/*.sh test/*.sh; do\n  [ ! -e \"$file\" ] || . \"./$file\" || exit 1\ndone\n");
    Path own = Files.createDirectory(temp.resolve("agent"));
    cli.write(ProjectConfig.PATH, "checks: [sh check.sh]\nsandbox: {writable: ['" + own + "']}\n");
    cli.gitRepository();
    Path script =
        Files.write(
            own.resolve("agent.sh"),
            Resources.toByteArray(Resources.getResource(SpecDrivenIT.class, "agent.sh")));
    sloppy = Files.createFile(own.resolve("sloppy"));
    agent = "--exec=sh " + script + " " + sloppy;
  }

  @Test
  void initSpecAndBuildRunInTurnAndASecondBuildDoesWhatIsLeft() throws IOException {
    assertThat(cli.run("run", "init", agent).exits(0).out()).contains("Created:\n  AGENTS.md");
    assertThat(cli.dir().resolve("AGENTS.md")).content().contains("POSIX shell.", "`sh check.sh`");

    cli.run("run", "spec", "--goal", "Add up a bill", "--run-id", "s", agent).exits(Exit.WAITING);
    for (int left = 3; left >= 0; left--) {
      cli.run("approve", "s").exits(0);
      cli.run("resume", "s").exits(left == 0 ? Exit.OK : Exit.WAITING);
    }
    assertThat(cli.run("validate", "specs/till/tasks.md").exits(0).out()).contains("4 Write bill");

    JsonNode first =
        cli.run("run", "build", "--json", "--run-id", "b", "--optional", agent)
            .exits(Exit.FAILED)
            .json()
            .path("output");
    assertThat(cli.run("show", "b").out())
        .contains("run build --tasks specs/till/tasks.md --optional")
        .doesNotContain("--retry-failed");
    assertThat(first.path("groups")).hasToString("[[\"1\",\"3\"],[\"2\"]]");
    assertThat(first.path("tasks").findValuesAsText("status"))
        .containsExactly("DONE", "DONE", "FAILED", "NOT_STARTED");
    assertThat(first.path("failures").toString())
        .contains("`sh check.sh` exited with 1", "it waits for 3");
    assertThat(cli.dir().resolve("lib/tax.sh")).content().contains("/ 5");
    assertThat(cli.dir().resolve("lib/tip.sh")).doesNotExist();

    Files.delete(sloppy);
    assertThat(cli.run("run", "build", "--tasks", "till", agent).exits(0).out())
        .contains("3 done", "4 done", "2 of 2 tasks done");

    Path requirements = cli.dir().resolve("specs/till/requirements.md");
    Files.writeString(
        requirements, Files.readString(requirements).replace("SHALL tip", "SHALL never tip"));
    assertThat(cli.run("run", "build", agent).exits(0).out())
        .contains("build it again:\n  3\n", "No task is open");
  }

  @Test
  void aQaCallThatBreaksDownIsNoPassAndCanBeRetried() {
    cli.write("tasks.md", "- [ ] 3. Tip\n  - Files: `lib`, `test`\n  - Depends on: none\n");
    cli.run("run", "build", "--check", "true", "--qa", "--run-id", "b", agent).exits(Exit.FAILED);

    assertThat(cli.run("show", "b").out())
        .contains("1 of 1 task done in tasks.md. QA did not pass.", "--retry-failed");
  }

  @Test
  void aSwarmPutsItsConflictToThePersonAndLeavesALesson() {
    cli.run("run", "swarm", "--goal", "Halve a bill", "--run-id", "w", agent).exits(Exit.WAITING);
    cli.run("answer", "w", "Down").exits(0);
    assertThat(cli.run("resume", "w").exits(0).out())
        .contains("half: lib/half.sh", "Round up or down?", ": Down");

    String id = cli.run("lessons", "--json").exits(0).json().at("/lessons/0/id").asText();
    cli.run("lessons", "--retire", id).exits(0);
    assertThat(cli.run("lessons").out()).isEqualTo("There are no lessons.\n");
    cli.run("lessons", "--retire", id).exits(Exit.USAGE);
  }

  @Test
  void aBlockedSwarmSaysWhy() {
    cli.run("run", "swarm", "--goal", "Halve", "--check", "exit 7", "--run-id", "w", agent);
    cli.run("answer", "w", "Down").exits(0);

    assertThat(cli.run("resume", "w").exits(Exit.BLOCKED).out()).contains("`exit 7` exited with 7");
  }

  @Test
  void dryRunsReachTheirEndAndWriteNothing() throws IOException {
    Path tasks = cli.write("tasks.md", "- [ ] 1. One\n- [ ] 2. Two (depends on 1)\n");

    cli.run("run", "init", "--dry-run").exits(0);
    cli.run("run", "spec", "--goal", "x", "--dry-run").exits(0);
    cli.run("run", "swarm", "--goal", "x", "--dry-run").exits(0);
    assertThat(cli.run("run", "build", "--dry-run").exits(0).out()).contains("2 Two");

    assertThat(tasks).content().doesNotContain("[x]");
    assertThat(cli.dir().toFile().list())
        .containsOnly(".git", ".agents", "Makefile", "check.sh", "tasks.md");
  }

  @Test
  void mistakesAreRefusedWithTheirRemedy() {
    assertThat(cli.run("run", "build").exits(Exit.USAGE).err())
        .contains("There is no tasks.md", "'spec'");
    assertThat(cli.run("run", "spec").exits(Exit.USAGE).err()).contains("needs a goal");
    assertThat(cli.run("run", "init", "--rules", "mine").exits(Exit.USAGE).err())
        .contains("'agents' or 'claude'");
    cli.write("tasks.md", "- [ ] 1. One (depends on 2)\n- [ ] 2. Two (depends on 1)\n");
    assertThat(cli.run("validate", "tasks.md").exits(Exit.USAGE).out()).contains("1 -> 2 -> 1");
  }
}
