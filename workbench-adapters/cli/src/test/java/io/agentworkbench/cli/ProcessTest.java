package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command as a process of its own, with only git on its PATH and in the C locale. */
class ProcessTest {
  private CliFixture cli;
  private Path temp;

  @BeforeEach
  void project(@TempDir Path folder) {
    temp = folder;
    cli = new CliFixture(folder);
    cli.program("bin/git", "PATH='" + System.getenv("PATH") + "' exec git \"$@\"");
  }

  @Test
  void aSignalEndsTheAgentAndSaysHowToResume() throws Exception {
    Path pipe = temp.resolve("pid");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    String agent = cli.program("agent", "echo $$ >../pid; exec /bin/sleep 600");
    Process run = start("run sample-two --goal x --run-id r --exec " + agent);
    long pid;
    try (BufferedReader reader = Files.newBufferedReader(pipe)) {
      pid = Long.parseLong(reader.readLine());
    }

    // Not SIGINT, which a build that runs in the background passes on as ignored.
    run.toHandle().destroy();

    assertThat(finish(run).exits(130).err()).contains("workbench resume r");
    assertThat(ProcessHandle.of(pid).filter(ProcessHandle::isAlive)).isEmpty();
  }

  @Test
  void anAgentThatUnsetsItsVariablesStillCannotApprove() throws Exception {
    cli.run("run", "sample-sign", "--goal", "x", "--run-id", "waits", "--runtime", "fake").exits(4);
    String agent =
        cli.program(
            "agent",
            "unset WORKBENCH_CALL WORKBENCH_CALL_LINEAGE; exec '%s' -cp '%s' %s --state '%s' approve waits 2>../refusal"
                .formatted(
                    Path.of(System.getProperty("java.home"), "bin", "java"),
                    System.getProperty("java.class.path"),
                    Main.class.getName(),
                    cli.state()));
    cli.run("run", "sample-two", "--goal", "x", "--exec", agent).exits(1);
    assertThat(temp.resolve("refusal")).content().contains("Only a person can");
    cli.run("approve", "waits").exits(0);
  }

  @Test
  void argumentsAndOutputAreUtf8InTheCLocale() throws Exception {
    CliFixture.Result result = finish(start("run sample-sign --goal 写一份简报 --exec true"));

    assertThat(result.exits(4).err()).contains("| 写一份简报");
  }

  @Test
  void listingRunsLoadsNoHeavyLibrary() throws Exception {
    finish(start("runs")).exits(0);

    assertThat(Files.readString(temp.resolve("classes")))
        .contains("RunsCommand")
        .doesNotContain(
            " io.temporal.",
            " io.grpc.",
            " io.roastedroot.",
            " run.endive.",
            " org.graalvm.",
            " dev.langchain4j.");
  }

  @Test
  void doctorSaysWhatIsUsableAndHowToMendTheRest() throws Exception {
    cli.program("agent", "exit 0");
    cli.write(
        ProjectConfig.PATH,
        """
        runtimes: {mine: {provider: exec, settings: {program: ../agent}}}
        roles:
          writer: {runtime: pi, fallbacks: [{runtime: mine}]}
          critic: {runtime: nope}
        """);

    cli.write("../home/.claude/skills/tidy/SKILL.md", "---\nname: tidy\n---\nSweep.");
    cli.write(".agents/skills/odd/SKILL.md", "---\nname: odd\nmetadata: use: now\n---\nText.");
    cli.write(".claude/agents/bad.md", "---\ntools: Read: all\n---\nText.");
    cli.write(".claude/agents/good.md", "---\nname: good\n---\nText.");
    cli.write(".git", "junk");

    JsonNode findings = finish(start("doctor --json")).exits(1).json().path("findings");

    Map<String, String> health = new HashMap<>();
    findings.forEach(it -> health.put(it.path("name").asText(), it.path("health").asText()));
    assertThat(health)
        .containsAllEntriesOf(
            Map.of(
                "claude-code",
                "BROKEN",
                "pi",
                "UNAVAILABLE",
                "mine",
                "OK",
                "writer",
                "OK",
                "critic",
                "BROKEN",
                "git",
                "OK"));
    assertThat(health).containsEntry("workspace", "BROKEN");
    assertThat(health).containsEntry("tidy", "OK").containsKey("good").doesNotContainKey("odd");
    assertThat(findings.toString())
        .contains("is not on the PATH", "SKILL.md:3: not valid YAML", "bad.md:2: not valid YAML");
  }

  /** Through a script, since this JVM's own locale decides how it would encode arguments. */
  private Process start(String arguments) throws IOException {
    String script =
        cli.program(
            "workbench",
            "exec \"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xlog:class+load:file=../classes %s --state ../state %s"
                .formatted(Main.class.getName(), arguments));
    ProcessBuilder process = new ProcessBuilder(script).directory(cli.dir().toFile());
    process.environment().clear();
    process
        .environment()
        .putAll(
            Map.of(
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "CLASSPATH", System.getProperty("java.class.path"),
                "PATH", temp.resolve("bin").toString(),
                "HOME", cli.home().toString(),
                "LANG", "C"));
    return process
        .redirectOutput(temp.resolve("out").toFile())
        .redirectError(temp.resolve("err").toFile())
        .start();
  }

  private CliFixture.Result finish(Process process) throws IOException, InterruptedException {
    int exit = process.waitFor();
    return new CliFixture.Result(
        exit, Files.readString(temp.resolve("out")), Files.readString(temp.resolve("err")));
  }
}
