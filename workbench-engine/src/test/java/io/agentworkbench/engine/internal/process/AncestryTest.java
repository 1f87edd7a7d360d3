package io.agentworkbench.engine.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AncestryTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"$@\"",
        "unset WORKBENCH_CALL WORKBENCH_CALL_LINEAGE; \"$@\"; true",
        // No ancestor has the variables.
        "exec env -i \"$@\"",
        // Its parent is gone too.
        "env -i \"$@\" &",
        // It has another session, whose leader no engine has launched.
        "perl -MPOSIX -e 'setsid; system @ARGV' env -i \"$@\" &"
      })
  void aProcessOfARunIsKnownWithoutItsVariables(String script) throws Exception {
    try (ProcessGroup group = new ProcessGroup("key", () -> folder)) {
      group.launch(asking(script));
      assertThat(answer()).isEqualTo(1);
    }
  }

  @Test
  void aProcessBesideARunsIsNotTakenForOne() throws Exception {
    assumeFalse(Ancestry.fromRun(), "These tests are themselves a run's check.");
    Process launched;
    try (ProcessGroup group = new ProcessGroup("key", () -> folder)) {
      launched = group.launch(new ProcessBuilder("sleep", "60"));
      asking("\"$@\"").start();
      assertThat(answer()).isZero();
    }
    assertThat(Ancestry.sharedFolder().resolve("workbench-call-" + launched.pid())).doesNotExist();
  }

  private ProcessBuilder asking(String script) {
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    command.addAll(Processes.java(Asker.class, folder.resolve("answer").toString()).command());
    return new ProcessBuilder(command);
  }

  private long answer() throws Exception {
    return Processes.awaitPid(folder.resolve("answer"));
  }

  static final class Asker {
    public static void main(String[] arguments) throws IOException {
      Files.writeString(Path.of(arguments[0]), Ancestry.fromRun() ? "1\n" : "0\n");
    }
  }
}
