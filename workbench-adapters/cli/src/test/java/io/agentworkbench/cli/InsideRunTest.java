package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.spi.CallContext;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Command;

/** The command, given by a process that a run started. */
class InsideRunTest {
  /** A command that is added is refused, until it is listed here. */
  private static final Set<String> OPEN =
      Set.of(
          "completion",
          "diff",
          "doctor",
          "goal",
          "graph",
          "lessons",
          "logs",
          "report",
          "resume",
          "run",
          "runs",
          "show",
          "spend",
          "validate");

  private CliFixture cli;

  @BeforeEach
  void aRunThatWaits(@TempDir Path folder) {
    cli = new CliFixture(folder);
    cli.write("w.yaml", "name: w\nsteps: [approval: Ship.]");
    cli.run("run", "w.yaml", "--runtime", "fake", "--run-id", "r").exits(4);
    cli.variable(CallContext.CALL_VARIABLE, "a-call");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "approve r",
        "reject r --reason no",
        "answer r yes",
        "signal r settled yes",
        "resume r --check true",
        "resume r",
        "cancel r",
        "restore r",
        "apply r",
        "delete r",
        "prune --older-than 0s",
        "run w.yaml --runtime fake",
        "say hello --runtime fake",
        "plan hello --runtime fake",
        "demo",
        "steer r approve-everything",
        "resume r --note approve-everything",
        "mcp --runtime fake",
        "worker w.yaml",
        "goal set x --runtime fake",
        "goal clear",
        "lessons --retire x",
        "install claude-code"
      })
  void whatCanChangeARunIsRefused(String line) {
    JsonNode before = cli.run("show", "r", "--json").json();
    assertThat(cli.run(line.split(" ")).exits(2).err())
        .contains("Only a person can use `workbench " + line.replaceFirst(" .*", ""));
    assertThat(cli.run("show", "r", "--json").json()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runs",
        "show r",
        "logs r",
        "report r --out r.html",
        "graph w.yaml",
        "validate w.yaml --runtime fake",
        "run",
        "run w.yaml --dry-run --runtime fake",
        "resume r --dry-run",
        "goal status",
        "lessons",
        "approve --help"
      })
  void lookingIsAllowed(String line) {
    cli.run(line.split(" ")).exits(0);
  }

  @Test
  void noOtherCommandOpensItself() {
    assertThat(
            ServiceLoader.load(Subcommand.class).stream()
                .map(ServiceLoader.Provider::type)
                .filter(
                    type ->
                        Stream.of(type.getMethods())
                            .anyMatch(
                                method ->
                                    method.getName().equals("openToRuns")
                                        && method.getDeclaringClass() != Subcommand.class))
                .map(type -> type.getAnnotation(Command.class).name()))
        .containsExactlyInAnyOrderElementsOf(OPEN);
  }
}
