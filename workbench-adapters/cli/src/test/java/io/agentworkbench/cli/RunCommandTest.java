package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.cli.internal.Services;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  private CliFixture cli;

  @BeforeEach
  void project(@TempDir Path temp) {
    cli = new CliFixture(temp).define(Samples.twoSteps("Build."));
    cli.write(".agents/workbench.yaml", "runtime: fake");
  }

  @Test
  void printsTheOutputAloneOnStandardOutputAndPlainProgressOnStandardError() {
    answerBoth("完成");

    CliFixture.Result result = cli.run("run", "two", "--goal", "x").exits(0);

    assertThat(result.out()).isEqualTo("完成\n");
    assertThat(result.err())
        .containsSubsequence("== Plan", "plan: started", "plan: done", "== Build", "COMPLETED")
        .doesNotContain("\033");
  }

  @Test
  void jsonMayComeBeforeTheCommand() {
    answerBoth("done");

    JsonNode json = cli.run("--json", "run", "two", "--goal", "x", "--run-id", "r").exits(0).json();

    assertThat(json.path("runId").asText()).isEqualTo("r");
    assertThat(json.path("status").asText()).isEqualTo("COMPLETED");
    assertThat(json.path("output").asText()).isEqualTo("done");
    assertThat(json.path("failures").toString()).isEqualTo("[]");
    assertThat(json.path("questions").toString()).isEqualTo("[]");
  }

  @Test
  void soMayTheCommandsOwnOptionsEvenWithAValueThatNamesACommand() {
    CliFixture.Result result =
        cli.run("--run-id demo --goal answer --dry-run run two --json".split(" "));

    assertThat(result.exits(0).json().path("runId").asText()).isEqualTo("demo");
    assertThat(cli.run("--follow", "logs", "demo").exits(0).out()).contains("Dry run demo of two");
  }

  @Test
  void aMissingInputNamesTheOptionThatGivesIt() {
    cli.write("a.yaml", "{name: a, inputs: {goal: string}, steps: [agent: Go.]}");
    cli.write("b.yaml", "{name: b, inputs: {size: integer, to: string}, steps: [agent: Go.]}");

    assertThat(cli.run("run", "a.yaml").exits(2).err()).contains("Add --goal");
    assertThat(cli.run("run", "b.yaml").exits(2).err()).contains("Add --input", "size, to");
  }

  @Test
  void aStoreThatALinkLeadsIntoTheWorkspaceIsRefusedBeforeItIsMade() throws IOException {
    Path link = Files.createSymbolicLink(cli.home().resolve("link"), cli.dir());

    CliFixture.Result result = cli.run("run", "two", "--goal", "x", "--state", link + "/runs/here");

    assertThat(result.exits(2).err()).contains("inside the workspace");
    assertThat(cli.dir().resolve("runs")).doesNotExist();
  }

  @Test
  void aClosedGateSaysHowToGetNewEvidenceButNotInADryRun() {
    cli.define(
        Samples.text(
            "gated",
            (flow, goal) -> {
              flow.gate("quality").require("never", Ref.of(false));
              return goal;
            }));

    assertThat(cli.run("run", "gated", "--goal", "x").exits(3).err()).contains("--from STEP");
    assertThat(cli.run("run", "gated", "--goal", "x", "--dry-run").exits(3).err())
        .doesNotContain("resume");
  }

  @Test
  void aFailureExitsWithOneAndABlockWithThree() {
    cli.agents().onStep("plan").fail(AgentException.Kind.CALL, "no luck");
    cli.define(Samples.text("stop", (flow, goal) -> flow.blocked("wall", "not today")));

    JsonNode failed = cli.run("run", "two", "--goal", "x", "--json").exits(1).json();

    assertThat(failed.at("/failures/0/step").asText()).isEqualTo("plan");
    assertThat(failed.at("/failures/0/message").asText()).contains("no luck");
    assertThat(failed.path("output").isNull()).isTrue();
    assertThat(cli.run("run", "stop", "--goal", "x").exits(3).err()).contains("not today");
  }

  @Test
  void withoutANameItListsTheWorkflows() {
    assertThat(cli.run("run").exits(0).out().lines())
        .anyMatch(line -> line.matches("two +Plans, then builds\\."));
  }

  @ParameterizedTest
  @CsvSource({"@file", "runs", "-5 degrees", "${user.home} = \"x\"", "--json is broken"})
  void aGoalIsTakenAsTyped(String goal) {
    cli.write("file", "not the goal");
    cli.define(Samples.text("echo", (flow, input) -> input));

    assertThat(cli.run("run", "echo", "--goal", goal).exits(0).out()).isEqualTo(goal + "\n");
  }

  @Test
  void aGoalJoinsAnInputFromAFileAndAnUnknownFieldIsRefused() {
    cli.define(
        Workflow.define("order", Samples.Order.class, Samples.Order.class, (flow, in) -> in));
    cli.write("input.json", "\uFEFF{\"copies\": 2}\r\n");

    JsonNode json =
        cli.run("run", "order", "--goal", "print", "--input", "@input.json", "--json")
            .exits(0)
            .json();

    assertThat(json.path("output").toString()).isEqualTo("{\"goal\":\"print\",\"copies\":2}");
    assertThat(cli.stdin("{\"copeis\": 2}").run("run", "order", "--input", "-").exits(2).err())
        .contains("no field 'copeis'", "copies");
  }

  @Test
  void aDryRunCallsNoAgent() {
    JsonNode json = cli.run("run", "two", "--goal", "x", "--dry-run", "--json").exits(0).json();

    assertThat(json.path("dryRun").asBoolean()).isTrue();
    assertThat(cli.agents().requests()).isEmpty();
  }

  @Test
  void rolesTakeTheirRoutesFromTheConfiguration() {
    answerBoth("done");
    cli.write(
        ".agents/workbench.yaml",
        """
        runtime: fake
        runtimes: {second: {provider: fake}, unused: {provider: exec}}
        roles: {builder: {runtime: second, model: big, instructions: Be brief.}}
        """);

    cli.run("run", "two", "--goal", "x", "--run-id", "r").exits(0);

    AgentRequest build = cli.agents().requests().getLast();
    assertThat(build.model()).contains("big");
    assertThat(build.prompt()).contains("Be brief.");
    assertThat(cli.run("show", "r", "--json").json().at("/agentCalls/1/route/runtime").asText())
        .isEqualTo("second");
  }

  @Test
  void ctrlCCancelsTheRunAndSaysHowToResume() throws Exception {
    CountDownLatch working = new CountDownLatch(1);
    cli.agents().on(request -> signal(working)).hang();
    CompletableFuture<CliFixture.Result> run =
        cli.start("run", "two", "--goal", "x", "--run-id", "r");
    working.await();

    cli.pressCtrlC();

    assertThat(run.get().exits(130).err())
        .contains("CANCELLED", "workbench resume r --state " + cli.state());
  }

  @Test
  void anAgentsEscapesAreSpeltOutEverywhereAndSurviveInJson() {
    String attack = "\033]0;title\007\033[2J\u009b1A\r\u202Eok\uD83D.😀";
    cli.agents().onStep("plan").answer("plan");
    cli.agents().onStep("build").fail(AgentException.Kind.CALL, attack).answer(attack);

    List<CliFixture.Result> results =
        List.of(
            cli.run("run", "two", "--goal", attack, "--run-id", "r"),
            cli.run("resume", "r"),
            cli.run("logs", "r"),
            cli.run("show", "r"),
            cli.run("show", "r", "--json"));

    assertThat(results)
        .extracting(result -> result.out() + result.err())
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("[2J")
                    .doesNotContain("\033", "\007", "\u009b", "\r", "\u202E"));
    assertThat(results.getLast().json().path("output").asText()).isEqualTo(attack);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          rnu                                  | no command 'rnu'
          run two --gaol x                     | --gaol
          run two                              | needs a goal
          run --goal x                         | Name the workflow
          run nope --goal x                    | two
          run nope.yaml                        | There is no file
          run two --input {oops                | not valid JSON
          run two --input [1]                  | does not fit
          run two --input @missing.json        | cannot be read
          run two --goal x --dir nowhere       | is not a folder
          run two --goal x --runtime nope      | no runtime 'nope'
          run two --goal x --runtime exec      | Add --exec
          run two --goal x --concurrency 0     | at least 1
          run two --goal x --max-agents -1     | a whole number
          run two --goal x --max-cost lots     | dollars
          run two --goal x --timeout soon      | such as 90s
          run two --goal x --run-id ../up      | ../up
          run two --goal x --dir ..            | inside the workspace
          resume nope                          | nope
          show nope                            | nope
          logs nope                            | nope
          cancel nope                          | nope
          approve nope                         | nope
          reject nope                          | --reason
          prune --older-than 7                 | with a unit
          graph                                | --run
          """)
  void aMistakeGetsAMessageAndExitCodeTwo(String line, String message) {
    CliFixture.Result result = cli.run((line + " --json").split(" ")).exits(2);

    assertThat(result.err()).contains(message).doesNotContain("Exception", "\tat ");
    assertThat(result.json().path("error").asText()).contains(message);
    assertThat(cli.agents().requests()).isEmpty();
  }

  @Test
  void everyCommandHasHelpThatListsTheSharedOptions() {
    for (Subcommand command : Services.all(Subcommand.class)) {
      String name = command.getClass().getAnnotation(picocli.CommandLine.Command.class).name();
      assertThat(cli.run(name, "--help").exits(0).out()).contains("--state", "--json");
    }
  }

  @Test
  void helpAndVersionNeedNoCommand() {
    assertThat(cli.run("--help").exits(0).out()).contains("resume", "doctor", "Exit codes");
    assertThat(cli.run("--json", "--version").exits(0).json().has("version")).isTrue();
    assertThat(cli.run("help", "answer").exits(0).out()).contains("Usage: workbench answer");
    assertThat(cli.run().exits(2).err()).contains("Name a command", "resume");
  }

  static boolean signal(CountDownLatch latch) {
    latch.countDown();
    return true;
  }

  private void answerBoth(String last) {
    cli.agents().onStep("plan").answer("plan");
    cli.agents().onStep("build").answer(last);
  }

  @Test
  void labelsAndConfiguredPricesReachTheRun() {
    cli.write(".agents/workbench.yaml", "runtime: fake\nprices: {fake/*: {input: 2, output: 0}}");
    cli.agents().onAny().using(Usage.tokens(1_000_000, 5)).answer("done");

    JsonNode json =
        cli.run(
                "--json",
                "run",
                "two",
                "--goal",
                "x",
                "--run-id",
                "r",
                "--label",
                "tenant=a=b",
                "--max-cost",
                "9")
            .exits(0)
            .json();

    assertThat(json.path("labels")).hasToString("{\"tenant\":\"a=b\"}");
    assertThat(json.at("/spend/costUsd").asInt()).isEqualTo(4);
    assertThat(cli.run("show", "r").out()).contains("Labels\n  tenant=a=b");
    assertThat(cli.run("run", "two", "--goal", "x", "--label", "tenant").err())
        .contains("NAME=VALUE");
    assertThat(cli.run("run", "two", "--goal", "x", "--label", "cli.options=[]").err())
        .contains("for itself");
  }
}
