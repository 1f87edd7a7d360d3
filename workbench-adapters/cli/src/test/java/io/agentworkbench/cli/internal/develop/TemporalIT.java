package io.agentworkbench.cli.internal.develop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.temporal.DevServer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code develop} through {@code worker} and {@code run --temporal}, on the real server. */
class TemporalIT extends SampleProject {
  @Test
  void developReachesAPassOnAWorker(@TempDir Path temp) throws Exception {
    try (DevServer server = new DevServer(temp)) {
      String temporal = "--temporal=" + server.address();
      CliFixture machine = new CliFixture(cli.dir().getParent());
      CompletableFuture<CliFixture.Result> worker =
          machine.start(
              "worker",
              "develop",
              temporal,
              "--exec",
              agent,
              "--check",
              "sh test.sh",
              "--allow-same-family");
      try {
        assertThat(
                cli.run(
                        "run",
                        "develop",
                        temporal,
                        "--goal",
                        SampleRepository.GOAL,
                        "--check",
                        "sh stricter.sh",
                        "--allow-same-family")
                    .exits(2)
                    .err())
            .contains("same workflow, file and --check options");
        CliFixture.Result waiting =
            cli.run(
                    "run",
                    "develop",
                    temporal,
                    "--goal",
                    SampleRepository.GOAL,
                    "--check",
                    "sh test.sh",
                    "--allow-same-family",
                    "--run-id",
                    "r")
                .exits(4);
        assertThat(waiting.out()).contains("NEEDS DEVELOPER REVIEW");
        assertThat(waiting.err()).contains("approve r", temporal);
        assertThat(cli.run("logs", "r", temporal).exits(0).out()).contains("implement");

        assertThat(cli.run("approve", "r", temporal).exits(0).out()).contains("The run goes on.");
        JsonNode passed = cli.run("resume", "r", temporal, "--json").exits(0).json();

        assertThat(passed.path("verdict").asText()).isEqualTo("PASS");
        assertThat(Path.of(passed.path("overview").asText()))
            .content()
            .contains("`sh test.sh` exited with 0");
        assertThat(cli.run(temporal, "show", "r").exits(0).out()).contains("Verdict: PASS");
        assertThat(cli.run("cancel", "r", temporal).exits(0).out()).contains("already stopped");
        assertThat(cli.run("runs", temporal).exits(0).out()).contains("develop", "COMPLETED");
        assertThat(cli.run("runs").exits(0).out()).contains("no runs");
      } finally {
        machine.pressCtrlC();
      }
      worker.get().exits(0);
    }
  }
}
