package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.CallContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumeCommandTest {
  private CliFixture cli;

  @BeforeEach
  void project(@TempDir Path temp) {
    cli = new CliFixture(temp).define(Samples.twoSteps("Build."));
    cli.write(".agents/workbench.yaml", "runtime: fake");
  }

  @Test
  void remembersTheProgramAndTheWorkspaceFromAnotherFolder() throws IOException {
    cli.program("agent", "cat >/dev/null; echo call >>../calls; echo '{\"text\": \"ok\"}'");
    cli.run(
            "run",
            "two",
            "--goal",
            "x",
            "--run-id",
            "r",
            "--runtime",
            "exec",
            "--exec",
            "../agent",
            "--max-agents",
            "1")
        .exits(1);

    cli.cd(Files.createDirectory(cli.home().resolve("elsewhere")));
    assertThat(cli.run("resume", "r").exits(1).err()).contains("--max-agents");
    assertThat(cli.run("resume", "r", "--max-agents", "none").exits(0).out()).isEqualTo("ok\n");
    assertThat(cli.dir().resolve("../calls")).hasContent("call\ncall");

    assertThat(cli.run("resume", "r", "--from", "build").exits(0).err()).contains("Run r goes on");
    assertThat(cli.dir().resolve("../calls")).hasContent("call\ncall\ncall");
  }

  private static final String ASKS = "{name: w, steps: [agent: Work., approval: Ship.]}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "w.yaml | {name: w, steps: [agent: Work.]} | 0",
        ".agents/workbench.yaml | sandbox: {mode: off} | 4"
      })
  void whatItsOwnAgentEditedDoesNotRuleARunUntilAPersonAcceptsIt(
      String file, String text, int exit) {
    cli.write("w.yaml", ASKS);
    // Its work before and after the edit outlasts a tick of the file clock.
    String agent =
        "cat >/dev/null; sleep 0.05; echo '%s' >%s; sleep 0.05; echo '{\"text\": \"ok\"}'"
            .formatted(text, file);
    cli.run("run", "w.yaml", "--run-id", "r", "--runtime", "exec", "--exec", agent).exits(4);

    assertThat(cli.run("resume", "r").exits(2).err()).contains(file, "--accept-changes");
    cli.run("resume", "r", "--accept-changes").exits(exit);
    cli.run("resume", "r").exits(exit);
  }

  @Test
  void anEditOfTheWorkflowWhileTheRunRestsNeedsNoConsent() {
    cli.write("w.yaml", ASKS);
    cli.agents().onAny().answer("ok");
    cli.run("run", "w.yaml", "--run-id", "r").exits(4);
    cli.write("w.yaml", ASKS.replace(", approval: Ship.", ""));
    cli.run("resume", "r").exits(0);
  }

  @Test
  void aRuntimesSettingsAreNotStoredWithTheRun() {
    answerBoth();
    cli.write(
        ".agents/workbench.yaml", "runtime: fake\nruntimes: {fake: {settings: {apiKey: hunter2}}}");

    cli.run("run", "two", "--goal", "x", "--run-id", "r").exits(0);

    assertThat(cli.run("logs", "r", "--json").out())
        .contains("cli.options")
        .doesNotContain("hunter2");
  }

  @Test
  void listsTheFinishedWorkThatAChangedWorkflowRunsAgain() {
    answerBoth();
    cli.run("run", "two", "--goal", "x", "--run-id", "r").exits(0);
    cli.define(Samples.twoSteps("Build it better."));

    JsonNode preview = cli.run("resume", "r", "--dry-run", "--json").exits(0).json();
    assertThat(preview.path("rerun").toString()).contains("build").doesNotContain("plan");
    assertThat(cli.agents().requests()).hasSize(2);

    assertThat(cli.run("resume", "r").exits(0).err())
        .containsSubsequence("will run again", "build", "build: started");
    assertThat(cli.agents().requests())
        .extracting(AgentRequest::step)
        .containsExactly("plan", "build", "build");
  }

  @Test
  void retriesAToleratedFailureOnlyOnRequest() {
    cli.define(
        Samples.text(
            "try",
            (flow, goal) -> {
              flow.attempt("maybe", inner -> inner.agent("risky").prompt("Try."));
              return goal;
            }));
    cli.agents().onStep("risky").fail(AgentException.Kind.CALL, "no luck").answer("fine");

    assertThat(cli.run("run", "try", "--goal", "x", "--run-id", "r").exits(0).err())
        .contains("COMPLETED, with failures", "no luck", "--retry-failed");
    assertThat(cli.run("resume", "r", "--json").exits(0).json().path("failures")).hasSize(1);
    assertThat(cli.run("resume", "r", "--retry-failed", "--json").exits(0).json().path("failures"))
        .isEmpty();
  }

  @Test
  void aBreachBlocksUntilAPersonAcceptsItAndTheFileCanBeRestored() {
    cli.gitRepository().write("notes/草稿.txt", "mine");
    cli.define(
        Samples.text("look", (flow, goal) -> flow.agent("review").readOnly().prompt("Look.")));
    cli.agents().onStep("review").writing("notes/草稿.txt", "theirs").answer("ok");

    assertThat(cli.run("run", "look", "--goal", "x", "--run-id", "r").exits(3).err())
        .contains("notes/草稿.txt", "--accept-changes", "workbench restore r");
    cli.variable(CallContext.CALL_VARIABLE, "1").run("resume", "r", "--accept-changes").exits(2);
    cli.variable(CallContext.CALL_VARIABLE, "").run("resume", "r", "--accept-changes").exits(0);

    cli.run("restore", "r", "../outside").exits(2);
    cli.cd(cli.dir().resolve("notes")).run("restore", "r", "草稿.txt").exits(0);
    assertThat(cli.dir().resolve("notes/草稿.txt")).hasContent("mine");
  }

  @Test
  void theSuggestedCommandGoesOnOnceABreachIsUndone() {
    cli.gitRepository().write("notes.txt", "mine");
    cli.define(
        Samples.text("look", (flow, goal) -> flow.agent("review").readOnly().prompt("Look.")));
    cli.agents().onStep("review").writing("notes.txt", "theirs").answer("ok").answer("ok");
    String advice = cli.run("run", "look", "--goal", "x", "--run-id", "r").exits(3).err();
    cli.run("restore", "r").exits(0);

    cli.run(advice.replaceAll("(?s).*undone: workbench ([^\n]*).*", "$1").split(" ")).exits(0);
  }

  @Test
  void aRunCannotMoveToAnotherWorkspace() {
    answerBoth();
    cli.run("run", "two", "--goal", "x", "--run-id", "r").exits(0);

    cli.run("resume", "r", "--dir", ".").exits(0);
    assertThat(cli.run("resume", "r", "--dir", cli.home().toString()).exits(2).err())
        .contains("cannot move");
  }

  private void answerBoth() {
    cli.agents().on(request -> true).answer("ok");
  }
}
