package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Isolated runs of the command as a process of its own, with a scratch home, tree and run store.
 */
abstract class SandboxedRuns {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  Path temp;
  CliFixture cli;

  @BeforeEach
  void project(@TempDir Path folder) throws IOException {
    temp = folder.toRealPath();
    cli = new CliFixture(temp);
  }

  /** What goes before a command to give it its user and its whole environment. */
  abstract List<String> prefix();

  String classPath() {
    return System.getProperty("java.class.path");
  }

  Path home() {
    return cli.home();
  }

  List<String> workbench(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.home=" + home(),
                "-cp",
                classPath(),
                Main.class.getName(),
                "--state",
                cli.state().toString()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Runs these YAML steps as the isolated run "r". */
  Process start(String steps) throws IOException {
    Path file = cli.write("../flow.yaml", "name: flow\nsteps:\n" + steps.indent(2));
    return start(workbench("run", file.toString(), "--isolated", "--run-id", "r", "--json"));
  }

  Process start(List<String> command) throws IOException {
    ProcessBuilder process =
        new ProcessBuilder(Stream.concat(prefix().stream(), command.stream()).toList())
            .directory(cli.dir().toFile());
    process.environment().clear();
    return process
        .redirectOutput(temp.resolve("out").toFile())
        .redirectError(temp.resolve("err").toFile())
        .start();
  }

  CliFixture.Result finish(Process process) throws IOException, InterruptedException {
    int exit = process.waitFor();
    return new CliFixture.Result(
        exit, Files.readString(temp.resolve("out")), Files.readString(temp.resolve("err")));
  }

  /** Runs a script in the user's tree, as the user. */
  String sh(String script) throws IOException, InterruptedException {
    return finish(start(List.of("/bin/sh", "-ec", script))).exits(0).out();
  }

  static void assertConfinedBy(JsonNode run, String... confinement) {
    assertThat(run.path("confinement").valueStream().map(JsonNode::asText))
        .containsExactly(confinement);
  }
}
