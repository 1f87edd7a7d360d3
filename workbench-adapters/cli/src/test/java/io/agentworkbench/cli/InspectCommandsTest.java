package io.agentworkbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Cli;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.internal.SampleEvents;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectCommandsTest {
  private CliFixture cli;

  @BeforeEach
  void project(@TempDir Path temp) {
    cli = new CliFixture(temp).define(Samples.twoSteps("Build.")).define(Samples.approval());
    cli.write(".agents/workbench.yaml", "runtime: fake");
  }

  @Test
  void showsCostByStepAndRoleWithoutCallingTheUnknownZero() {
    String agent =
        cli.program(
            "agent",
            """
            case $(cat) in
              *'"step":"plan"'*) echo '{"text":"a","usage":{"inputTokens":1000,"outputTokens":200,"costUsd":0.25}}' ;;
              *) echo '{"text":"b"}' ;;
            esac
            """);
    cli.run("run", "two", "--goal", "x", "--run-id", "r", "--exec", agent).exits(0);

    assertThat(cli.run("show", "r").exits(0).out())
        .containsPattern("plan +1 +1,200 +\\$0.25")
        .containsPattern("planner +1 +1,200 +\\$0.25")
        .containsPattern("builder +1 +unknown +unknown")
        .contains("cost at least $0.25");
    JsonNode json = cli.run("show", "r", "--json").json();
    assertThat(json.at("/costByRole/planner/inputTokens").asInt()).isEqualTo(1000);
    assertThat(json.at("/costByStep/build/callsWithoutCost").asInt()).isEqualTo(1);
  }

  @Test
  void showAddsTheWorkflowsOwnSummaryAndDoesWithoutItOnceTheFileIsGone() throws IOException {
    Path file = cli.write("steps.md", "## Phase 1: Look\n\n1. Look around.\n");
    String summary = cli.run("run", "steps.md", "--run-id", "r", "--dry-run").exits(0).out();

    assertThat(summary).isNotBlank();
    assertThat(cli.run("show", "r").exits(0).out()).contains(summary);
    Files.delete(file);
    assertThat(cli.run("show", "r").exits(0).out()).contains("COMPLETED").doesNotContain(summary);
  }

  @Test
  void pruneRemovesOldRunsButNoneThatWaits() {
    cli.agents().on(request -> true).answer("ok");
    cli.run("run", "two", "--goal", "x", "--run-id", "done").exits(0);
    cli.run("run", "sign", "--goal", "x", "--run-id", "waits").exits(4);
    assertThat(cli.run("runs").exits(0).out())
        .containsPattern("(?s)waits +WAITING.*done +COMPLETED");
    assertThat(cli.run("runs", "--dir", cli.home().toString(), "--json").json().path("runs"))
        .isEmpty();

    assertThat(cli.run("prune", "--older-than", "1h30m", "--json").json().path("pruned")).isEmpty();
    assertThat(cli.run("prune", "--older-than", "0s").exits(0).out()).contains("1 run", "done");

    assertThat(cli.run("runs", "--json").json().path("runs"))
        .extracting(run -> run.path("runId").asText())
        .containsExactly("waits");
  }

  @Test
  void pruneWithAFolderSparesTheRunsOfOthersEvenIfItIsGone() throws IOException {
    cli.define(Samples.text("echo", (flow, goal) -> goal));
    Path other = Files.createDirectory(cli.home().resolve("other"));
    cli.run("run", "echo", "--goal", "x", "--run-id", "here").exits(0);
    cli.run("run", "echo", "--goal", "x", "--run-id", "there", "--dir", other.toString()).exits(0);
    Files.delete(other);
    assertThat(cli.run("resume", "there").exits(2).err()).contains("put it back");

    CliFixture.Result result = cli.run("prune", "--older-than", "0s", "--dir", other.toString());

    assertThat(result.exits(0).out()).isEqualTo("Removed 1 run:\n  there\n");
  }

  @ParameterizedTest
  @CsvSource({"Broken pipe, 0", "No space left on device, 1"})
  void aLostResultIsAFailureUnlessItsReaderHasLeft(String fault, int exit) {
    OutputStream out =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException(fault);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Shell shell =
        new Shell(cli.dir(), Map.of(), InputStream.nullInputStream(), out, err, Optional::empty);

    assertThat(Cli.run(shell, List.of("runs", "--json", "--state", cli.state().toString())))
        .isEqualTo(exit);
    assertThat(err.toString(UTF_8).contains("standard output: " + fault)).isEqualTo(exit == 1);
  }

  @Test
  void runsListsTheLatestTwentyAndSaysThatThereAreMore() {
    RunStore store = RunStores.journal(cli.state());
    for (int i = 0; i < 22; i++) {
      List<Event> events =
          List.of(
              SampleEvents.started("flow", Map.of("tenant", "t" + i % 2)),
              SampleEvents.stopped(i < 3 ? RunStatus.FAILED : RunStatus.COMPLETED));
      try (Journal journal = store.create("r" + i)) {
        SampleEvents.numbered("r" + i, Instant.ofEpochSecond(i), events).forEach(journal::append);
      }
    }
    CliFixture.Result first = cli.run("runs").exits(0);
    assertThat(first.out()).hasLineCount(21).contains("r21 ", "r2 ").doesNotContain("r1 ");
    assertThat(first.err()).contains("There are more");
    String next = cli.run("runs", "--json").json().path("next").asText();
    assertThat(listed("--after", next)).containsExactly("r1", "r0");
    assertThat(listed("--all")).hasSize(22);
    assertThat(cli.run("runs", "--limit", "22").err()).isEmpty();
    assertThat(listed("--status", "failed,blocked", "--label", "tenant=t0", "--workflow", "flow"))
        .containsExactly("r2", "r0");
    assertThat(listed("--since", "1d")).isEmpty();
    assertThat(cli.run("runs", "--status", "done").exits(2).err()).contains("COMPLETED");
  }

  private List<String> listed(String... options) {
    String[] words =
        Stream.concat(Stream.of("runs", "--json"), Stream.of(options)).toArray(String[]::new);
    return cli.run(words)
        .exits(0)
        .json()
        .path("runs")
        .valueStream()
        .map(run -> run.path("runId").asText())
        .toList();
  }

  @Test
  void movedRunsTakeTheirQuestionsAndSpendAlong() {
    cli.agents().on(request -> true).answer("ok");
    cli.run("run", "two", "--goal", "x", "--run-id", "done", "--label", "tenant=acme").exits(0);
    cli.run("run", "sign", "--goal", "x", "--run-id", "waits").exits(4);
    assertThat(listed("--questions")).containsExactly("waits");
    Path other = cli.home().resolve("other");

    assertThat(cli.run("move", "--to", cli.state().toString()).exits(2).err()).contains("already");
    assertThat(cli.run("move", "none", "--to", other.toString()).exits(3).err()).contains("no run");
    assertThat(cli.run("move", "--to", other.toString()).exits(0).out()).contains("Moved 2 runs.");

    assertThat(listed()).isEmpty();
    assertThat(cli.run("spend", "tenant").exits(0).out()).containsPattern("acme +2 ");
    try (Workbench there = Workbench.builder().store(RunStores.journal(other)).build()) {
      assertThat(there.questions()).extracting(Question::runId).containsExactly("waits");
      assertThat(there.spend("tenant").get("acme").calls()).isEqualTo(2);
    }
  }

  @Test
  void aDamagedRunDoesNotHideTheOthers() throws IOException {
    cli.run("run", "sign", "--goal", "x", "--run-id", "good").exits(4);
    cli.run("run", "sign", "--goal", "x", "--run-id", "bad").exits(4);
    try (Stream<Path> files = Files.walk(cli.state())) {
      Path journal =
          files
              .filter(file -> file.toString().matches(".*/bad/[^/]*jsonl"))
              .findFirst()
              .orElseThrow();
      Files.writeString(journal, Files.readString(journal).replace("RunStarted", "Run\"Started"));
    }

    CliFixture.Result runs = cli.run("runs").exits(0);

    assertThat(runs.out()).contains("good");
    assertThat(runs.err()).contains("Run bad cannot be read");
  }

  @Test
  void cancelStopsALiveRunAndEndsItsFollower() throws Exception {
    CountDownLatch working = new CountDownLatch(1);
    cli.agents().on(request -> RunCommandTest.signal(working)).hang();
    CompletableFuture<CliFixture.Result> run =
        cli.start("run", "two", "--goal", "x", "--run-id", "r");
    working.await();
    CompletableFuture<CliFixture.Result> logs = cli.start("logs", "r", "--follow");

    assertThat(cli.run("cancel", "r", "--json").exits(0).json().path("status").asText())
        .isEqualTo("CANCELLED");

    run.get().exits(130);
    assertThat(logs.get().exits(0).out())
        .containsSubsequence("plan: started", "Stopped: CANCELLED");
  }

  @Test
  void cancellingAWaitingRunRendersItsReportsAgain() {
    cli.define(
        Workflow.define(
            "reported",
            String.class,
            Reply.class,
            (flow, goal) -> {
              flow.report("status", Ref.of("status.txt"), goal, (text, run) -> run.status().name());
              return flow.approval("ok");
            }));
    cli.run("run", "reported", "--goal", "x", "--run-id", "r").exits(4);

    cli.run("cancel", "r").exits(0);

    assertThat(RunStores.journal(cli.state()).folder("r").resolve("artifacts/status.txt"))
        .hasContent("CANCELLED");
  }

  @Test
  void validateListsTheSteps() {
    JsonNode json = cli.run("validate", "two", "--json").exits(0).json();

    assertThat(json.path("valid").asBoolean()).isTrue();
    assertThat(json.path("problems")).isEmpty();
    assertThat(json.path("steps"))
        .extracting(
            step ->
                Stream.of("id", "kind", "phase", "prompt")
                    .map(key -> step.path(key).asText())
                    .collect(joining(" ")))
        .containsExactly("plan agent Plan Plan.", "build agent Build Build.");
  }

  @Test
  void validateReportsAFileThatIsNoWorkflow() {
    cli.write("notes.txt", "hello");

    JsonNode json = cli.run("validate", "notes.txt", "--json").exits(2).json();

    assertThat(json.path("valid").asBoolean(true)).isFalse();
    assertThat(json.at("/problems/0").asText()).contains("notes.txt is not a workflow");
    assertThat(json.path("steps").isArray()).isTrue();
  }

  @Test
  void graphDrawsAWorkflowAndARun() {
    cli.run("run", "sign", "--goal", "x", "--run-id", "r").exits(4);

    assertThat(cli.run("graph", "two").exits(0).out())
        .startsWith("flowchart TD\n")
        .contains("plan (agent)");
    assertThat(cli.run("graph", "--run", "r", "--json").exits(0).json().path("mermaid").asText())
        .contains("sign (approval, waiting)");
  }
}
