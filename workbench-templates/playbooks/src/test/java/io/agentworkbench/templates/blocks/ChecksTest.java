package io.agentworkbench.templates.blocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.spi.CommandRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksTest {
  @Test
  void theChecksOfReadyMadeWorkflowsRunWithCiSetBeforeAChangeAsAfterIt(@TempDir Path workspace) {
    Checks checks = Checks.of("printf %s \"$CI\"");
    Workflow<String, String> workflow =
        Workflow.define(
            "w",
            String.class,
            String.class,
            (flow, in) ->
                checks
                    .runOnce(flow, "before")
                    .zip(
                        checks.run(flow, "after"),
                        (before, after) ->
                            before.results().getFirst().output()
                                + " "
                                + after.results().getFirst().output()));
    // The build's own CI variable must not decide the test.
    CommandRunner withoutCi =
        (arguments, folder, context) -> {
          ProcessBuilder builder = new ProcessBuilder(arguments);
          builder.environment().remove("CI");
          Process process = context.launch(builder);
          return new CommandResult(
              arguments,
              process.waitFor(),
              new String(process.getInputStream().readAllBytes(), UTF_8));
        };
    try (Workbench workbench =
        Workbench.builder()
            .store(RunStores.inMemory())
            .workspace(workspace)
            .commands(withoutCi)
            .build()) {
      assertThat(workbench.run(workflow, "").output()).isEqualTo("true true");
    }
  }
}
