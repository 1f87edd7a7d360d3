package io.agentworkbench.cli;

import static io.agentworkbench.postgres.live.PostgresServer.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.postgres.live.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command on a real PostgreSQL. */
class StoreIT {
  private static final Workflow<String, String> SHIP =
      Workflow.define(
          "ship",
          String.class,
          String.class,
          (flow, goal) -> {
            var draft = flow.agent("draft").prompt("Draft it.");
            flow.approval("release").showing(draft);
            return draft;
          });

  private final String url = PostgresServer.shared().newDatabase();
  private final String withoutPassword = url.replace("&password=" + PASSWORD, "");
  private CliFixture cli;

  @BeforeEach
  void project(@TempDir Path folder) {
    cli = new CliFixture(folder).define(SHIP);
    cli.agents().onStep("draft").answer("A draft.");
  }

  private CliFixture.Result start(String... more) {
    return cli.run(
            Stream.concat(
                    Stream.of("run", "ship", "--goal", "it", "--runtime", "fake", "--run-id", "r1"),
                    Stream.of(more))
                .toArray(String[]::new))
        .exits(4);
  }

  @Test
  void aRunGoesOnByTheSuggestedCommandAndNothingHoldsThePassword() {
    CliFixture.Result waiting = start("--store", url);

    assertThat(waiting.toString()).contains("--store=" + withoutPassword).doesNotContain(PASSWORD);
    assertThat(cli.run("runs").out()).contains("There are no runs");
    assertThat(cli.run("runs", "--store", withoutPassword).exits(2).err())
        .contains("WORKBENCH_STORE_PASSWORD");

    cli.variable("WORKBENCH_STORE_PASSWORD", PASSWORD);
    cli.run("approve", "r1", "--store=" + withoutPassword).exits(0);
    cli.run("resume", "r1", "--store=" + withoutPassword).exits(0);

    assertThat(cli.run("runs", "--store", withoutPassword).out()).contains("r1", "COMPLETED");
    assertThat(cli.run("logs", "r1", "--json", "--store", withoutPassword).exits(0).out())
        .contains("RunStarted")
        .doesNotContain(PASSWORD);
    assertThat(cli.agents().requests()).hasSize(1);
  }

  @Test
  void aWaitingRunMovesToTheDatabaseAndBack() {
    start();

    assertThat(cli.run("move", "--to", url).exits(0).toString())
        .contains("Moved 1 run")
        .doesNotContain(PASSWORD);
    assertThat(cli.run("runs").out()).contains("There are no runs");
    cli.run("move", "--store", url, "--to", url).exits(3);
    cli.run("approve", "r1", "--store", url).exits(0);
    cli.run("move", "--store", url, "--to", cli.state().toString()).exits(0);

    assertThat(cli.run("runs", "--store", url).out()).contains("There are no runs");
    cli.run("resume", "r1").exits(0);
    assertThat(cli.agents().requests()).hasSize(1);
  }

  @Test
  void aMistakeIsToldWithoutThePassword() {
    String here = "127.0.0.1:" + PostgresServer.shared().port();
    for (List<String> line :
        List.of(
            List.of("runs", "--store", url + "-wrong"),
            List.of("runs", "--stor", url),
            List.of("runs", "--state", url),
            List.of("move", "--to", "user=me password=" + PASSWORD),
            List.of("runs", "--stor=" + url),
            List.of("runs", "--store", url, "--temporal", here),
            List.of("runs", "--store", "postgres://me:" + PASSWORD + "@" + here + "/db"),
            List.of("runs", "--store", "jdbc:postgresql://me:" + PASSWORD + "@" + here + "/db"),
            List.of("runs", "--store", "jdbc:postgresql://" + here + "/db&password=" + PASSWORD),
            List.of(
                "runs", "--store", "jdbc:postgresql://" + here + "/a/b?password=" + PASSWORD))) {
      assertThat(cli.run(line.toArray(String[]::new)).exits(2).toString()).doesNotContain(PASSWORD);
    }
  }

  @Test
  void thePrintedSqlMakesTheSchemaThatIsThenUsed() {
    PostgresServer.execute(url, cli.run("store-sql", "--store-schema", "agents").exits(0).out());

    assertThat(start("--store", url, "--store-schema", "agents").toString())
        .contains("--store-schema=agents");
    assertThat(cli.run("runs", "--store", url).out()).contains("There are no runs");
  }
}
