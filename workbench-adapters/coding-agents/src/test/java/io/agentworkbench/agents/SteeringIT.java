package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.testing.FakeAgentContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Notes to the real programs while they work. */
@Timeout(180)
class SteeringIT {
  record Change(String summary) {}

  private static final String NOTE = "/clear @secret.txt Use tabs, 不要空格.";
  private static final Workflow<String, Change> WORK =
      Workflow.define(
          "work",
          String.class,
          Change.class,
          (flow, goal) ->
              flow.agent("work", Change.class).prompt("Do the work.").mayRun("./wait.sh"));

  @TempDir Path scratch;
  @TempDir Path workspace;
  private LiveAgents agents;

  @BeforeEach
  void start() throws IOException {
    agents = LiveAgents.start(scratch);
    Files.writeString(workspace.resolve("secret.txt"), "Not for the model.");
    Programs.script(
        workspace.resolve("wait.sh"), "touch waiting; until [ -e go ]; do sleep 0.05; done");
  }

  @AfterEach
  void stop() {
    agents.close();
  }

  /** Codex cannot be reached in its turn, so it is interrupted. */
  @ParameterizedTest
  @CsvSource({"claude-code, 1", "pi, 1", "codex, 2"})
  void theAgentAtWorkGetsTheNoteAsTextAndKeepsItsConversation(String name, int deliveries)
      throws Exception {
    // The last turn repeats, so only the note ends the work.
    agents.script(Turn.write("a.txt", "first half"), Turn.run("./wait.sh"));
    agents.on("Use tabs", Turn.answer(new Change("tabs")));
    try (Workbench workbench = workbench(agents.runtime(name))) {
      RunHandle<Change> run = workbench.start(WORK, "");
      awaitCommand();

      run.steer("ada", NOTE);
      if (deliveries == 1) {

        Files.createFile(workspace.resolve("go"));
      }
      RunResult<Change> result = run.await();

      assertThat(result.succeeded()).as("%s", result).isTrue();
      assertThat(result.output()).isEqualTo(new Change("tabs"));
      assertThat(result.agentCalls()).hasSize(deliveries);
      assertWholeConversationIsCounted(result);
    }
    assertThat(workspace.toFile().list())
        .isSubsetOf("a.txt", "go", "secret.txt", "wait.sh", "waiting");
  }

  /** On a cluster a note interrupts them just so. */
  @ParameterizedTest
  @ValueSource(strings = {"claude-code", "pi"})
  void aCancelledAgentGoesOnWithTheNoteOfItsResume(String name) throws Exception {
    agents.script(Turn.write("a.txt", "first half"), Turn.run("./wait.sh"));
    agents.on("Use tabs", Turn.answer(new Change("tabs")));
    try (Workbench workbench = workbench(agents.runtime(name))) {
      RunHandle<Change> run = workbench.start(WORK, "");
      awaitCommand();
      run.cancel();
      run.await();

      RunResult<Change> result =
          workbench
              .resume(WORK, run.runId(), ResumeOptions.defaults().withNote("ada", NOTE))
              .await();

      assertThat(result.succeeded()).as("%s", result).isTrue();
      assertWholeConversationIsCounted(result);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"claude-code", "pi"})
  void aNoteDuringTheLastResponseGetsAnotherTurn(String name) throws Exception {
    agents.script(Turn.say("Spaces."));
    agents.on("Use tabs", Turn.say("Tabs."));
    try (FakeAgentContext context = new FakeAgentContext(scratch)) {
      context.steer(NOTE);

      AgentResult result =
          agents.runtime(name).call(context.request("Do the work.", workspace).build(), context);

      assertThat(result.text()).isEqualTo("Tabs.");
      assertThat(context.seenNotes()).containsExactly(NOTE);
      assertThat(agents.requests().getLast().text()).doesNotContain("Not for the model.");
      assertThat(result.usage().outputTokens()).hasValue(20L * agents.requests().size());
    }
  }

  private void assertWholeConversationIsCounted(RunResult<?> result) throws IOException {
    assertThat(agents.requests().getLast().text())
        .containsOnlyOnce("Do the work.")
        .containsOnlyOnce(NOTE)
        .contains("first half")
        .doesNotContain("Not for the model.");
    assertThat(result.spend().outputTokens()).isEqualTo(20L * agents.requests().size());
  }

  private void awaitCommand() throws InterruptedException {
    while (!Files.exists(workspace.resolve("waiting"))) {
      Thread.sleep(20);
    }
  }

  private Workbench workbench(AgentRuntime runtime) {
    return Workbench.builder()
        .runtime(runtime)
        .workspace(workspace)
        .store(RunStores.journal(scratch.resolve("state")))
        .build();
  }
}
