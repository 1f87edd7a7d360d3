package io.agentworkbench.cli.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.temporal.DevServer;
import io.agentworkbench.temporal.TemporalSettings;
import io.agentworkbench.temporal.TemporalWorkbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on a real server, when things are not as they should be. */
class ClusterCommandsIT {
  private static final String NOTES =
      """
      name: notes
      steps:
        - {id: draft, agent: Draft.}
        - {artifact: notes.txt, content: "${draft}"}
        - gate: {drafted: "${draft} is not empty"}
      """;

  @TempDir Path temp;
  private DevServer server;
  private String temporal;
  private CliFixture cli;
  private Path file;
  private Path calls;

  @BeforeEach
  void open() throws IOException {
    server = new DevServer(temp.resolve("server"));
    temporal = "--temporal=" + server.address();
    cli = new CliFixture(temp);
    file = Files.createDirectories(cli.dir().resolve(".agents/workflows")).resolve("notes.yaml");
    Files.writeString(file, NOTES);
    calls = temp.resolve("calls");
  }

  @AfterEach
  void close() {
    server.close();
  }

  @Test
  void aFinishedRunCanBeReportedAndPruned() throws Exception {
    serving(() -> cli.run("run", "notes", temporal, "--run-id=r").exits(0));

    assertThat(cli.run("prune", "--older-than=1d", temporal).exits(0).out()).contains("0 runs");
    String page = cli.run("report", "r", temporal).exits(0).out().strip();

    assertThat(Path.of(page).resolveSibling("artifacts/notes.txt")).hasContent("The notes.");
    assertThat(Path.of(page)).content().contains("notes.txt");

    // Temporal's index learns of a run a moment late.
    while (cli.run("runs", temporal, "--json").json().path("runs").isEmpty()) {
      Thread.onSpinWait();
    }
    assertThat(cli.run("prune", "--older-than=0", temporal).exits(0).out()).contains("1 run");
    assertThat(Path.of(page).getParent()).doesNotExist();
  }

  @Test
  void aGateThatOnlyTheClientHasIsNotLeftOut() throws Exception {
    serving(
        () -> {
          cli.run("run", "notes", temporal).exits(0);
          Files.writeString(file, NOTES.replace("is not empty", "is empty"));
          assertThat(cli.run("run", "notes", temporal).exits(2).err()).contains("same workflow");
          return this;
        });
  }

  @Test
  void ctrlCBeforeAnyWorkerCameCancelsTheRun() throws Exception {
    CliFixture impatient = new CliFixture(temp);
    CompletableFuture<CliFixture.Result> run =
        impatient.start("run", "notes", temporal, "--run-id=r");
    impatient.pressCtrlC();
    assertThat(run.get(30, TimeUnit.SECONDS).exits(130).err())
        .contains("Waiting for a worker", "worker notes", "Run r is cancelled");

    serving(
        () -> {
          try (TemporalWorkbench client =
              TemporalWorkbench.connect(TemporalSettings.at(server.address()))) {
            return assertThat(client.await("r").status()).isEqualTo(RunStatus.CANCELLED);
          }
        });
    assertThat(calls).doesNotExist();
  }

  @Test
  void optionsThatCouldNotTakeEffectAreRefused() {
    assertThat(cli.run("run", "notes", "--temporal=http://" + server.address()).exits(2).err())
        .contains("host:port");
    assertThat(cli.run("run", "notes", temporal, "--concurrency=1001").exits(2).err())
        .contains("1 to 1000 agents");
    assertThat(cli.run("worker", "notes", temporal, "--max-cost=5").exits(2).err())
        .contains("Give --max-cost to `run`");
    Path script = cli.write("s.js", "export const meta = {name: 's', description: 'S.'}; return 1");
    assertThat(cli.run("run", script.toString(), temporal).exits(2).err())
        .contains("script step cannot run on a cluster")
        .doesNotContain("A worker must be started");
  }

  private void serving(Callable<?> meanwhile) throws Exception {
    CliFixture machine = new CliFixture(temp);
    String agent = "cat >>'" + calls + "'; echo '{\"text\": \"The notes.\"}'";
    CompletableFuture<CliFixture.Result> worker =
        machine.start("worker", "notes", temporal, "--exec", agent);
    try {
      meanwhile.call();
    } finally {
      machine.pressCtrlC();
    }
    worker.get().exits(0);
  }
}
