package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs that wait for a time or a signal, on the command line. */
class SignalCommandTest {
  private CliFixture cli;

  @BeforeEach
  void aProject(@TempDir Path folder) {
    cli = new CliFixture(folder);
  }

  private CliFixture.Result start(String steps) {
    cli.write("w.yaml", "name: w\nsteps:\n" + steps);
    return cli.run("run", "w.yaml", "--runtime", "fake", "--run-id", "r");
  }

  @Test
  void theCommandStaysForABriefSleepAndSaysWhenALongOneEnds() {
    CliFixture.Result result =
        start("- sleep: 20ms\n- notify: Half way.\n- {id: long, sleep: 3d}").exits(4);

    assertThat(result.err()).contains("Half way.", "long sleeps until", "To go on, from", "--wait");
    assertThat(cli.run("show", "r", "--json").json().path("waits")).hasSize(1);
  }

  @Test
  void anApplicationsRunIsLeftToIt() {
    try (Workbench service = Workbench.builder().store(RunStores.journal(cli.state())).build()) {
      service.run(
          Workflow.define(
              "support",
              String.class,
              String.class,
              (flow, ticket) -> {
                flow.approval("manager");
                return flow.signal("paid", String.class);
              }),
          "",
          RunOptions.defaults().withId("r"));
    }
    for (String line : List.of("show r", "approve r", "signal r paid yes", "cancel r")) {
      assertThat(cli.run(line.split(" ")).exits(0).out())
          .contains("the application that started it")
          .doesNotContain("resume");
    }
    assertThat(cli.run("resume", "r").exits(2).err()).contains("'support'. Resume it there.");
  }

  @Test
  void aSignalIsCheckedCountsOnceAndDecidesARace() throws IOException {
    CliFixture.Result result =
        start(
                """
                - id: bank
                  race:
                    - {id: paid, signal: paid, output: {cents: integer}}
                    - {id: late, sleepUntil: 9000-01-01T09:00:00+02:00}
                """)
            .exits(4);
    assertThat(result.err()).contains("waits for the signal paid", "workbench signal r paid VALUE");

    assertThat(cli.run("signal", "r", "paid", "lots").exits(2).err()).contains("It wants");
    assertThat(cli.run("signal", "r", "payed").exits(2).err()).contains("It takes: paid.");
    for (boolean repeat : List.of(false, true)) {
      assertThat(
              cli.run("signal", "r", "paid", "{\"cents\": 5}", "--key", "k", "--json")
                  .exits(0)
                  .json()
                  .path("repeat")
                  .asBoolean())
          .isEqualTo(repeat);
    }

    assertThat(cli.run("resume", "r", "--json").exits(0).json().path("output"))
        .hasToString("{\"winner\":\"paid\",\"value\":{\"cents\":5}}");
    assertThat(cli.run("signal", "r", "paid", "{\"cents\": 6}").exits(2).err())
        .contains("has ended");
    cli.run("report", "r", "--out", "r.html").exits(0);
    assertThat(Files.readString(cli.dir().resolve("r.html")))
        .contains("won by paid", "waits for the signal", "sleeps until", "Signals");
  }

  @Test
  void waitStaysUntilASignalComesFromAnotherCommand() throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    cli.define(
        Workflow.define(
            "listen",
            String.class,
            String.class,
            (flow, goal) -> {
              flow.task("begin", goal, (any, context) -> begun.countDown());
              return flow.signal("word", String.class);
            }));
    CompletableFuture<CliFixture.Result> run =
        cli.start("run", "listen", "--goal", "x", "--runtime", "fake", "--run-id", "r", "--wait");
    begun.await();

    cli.run("signal", "r", "word", "hello").exits(0);

    assertThat(run.join().exits(0).out()).isEqualTo("hello\n");
  }

  @Test
  void mistakesInAFileAreNamed() {
    assertThat(
            start(
                    "- sleepUntil: tomorrow\n- race: [sleep: soon]\n- {approval: Ship., escalateAfter: 2d}\n- {signal: paid, timeout: 1d}")
                .exits(2)
                .err())
        .contains(
            "not a time with its zone",
            "two or more steps",
            "such as 90s",
            "escalation",
            "in a race with a sleep");
  }
}
