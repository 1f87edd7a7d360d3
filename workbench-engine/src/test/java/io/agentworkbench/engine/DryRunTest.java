package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Body;
import io.agentworkbench.Critic;
import io.agentworkbench.Done;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A workflow needs to know nothing of a dry run, and a dry run claims nothing. */
class DryRunTest {
  record Checked(int exitCode) {}

  @TempDir Path workspace;
  private final FakeAgentRuntime fake = new FakeAgentRuntime();

  private RunResult<JsonNode> run(RunOptions options, Body<?> body) {
    try (Workbench workbench =
        Workbench.builder()
            .runtime(fake)
            .store(RunStores.inMemory())
            .workspace(workspace)
            .build()) {
      return workbench.run(
          Workflow.define(
              "test",
              Shape.of(String.class),
              Shape.json(),
              (flow, input) -> body.define(flow).map(Shape::toJson)),
          "input",
          options);
    }
  }

  private RunResult<JsonNode> dry(Body<?> body) {
    return run(RunOptions.defaults().asDryRun(), body);
  }

  private static Ref<Boolean> strict(Flow flow) {
    Ref<String> draft =
        flow.agent("draft")
            .prompt("Draft.")
            .critic(Critic.check("Not good.", "good"::equals))
            .retries(0);
    Ref<String> last =
        flow.<String>loop(
                "fix",
                draft,
                (round, text) -> round.agent("fix").role(text, "fixer").prompt("Fix."))
            .until("good"::equals)
            .maxRounds(50);
    flow.parallel("both")
        .fork("one", Body.of(f -> f.blockIf("bad", last, text -> !text.equals("good"), "Bad.")));
    flow.tolerate("open", last.map(List::of));
    flow.approval("ok");
    flow.branch("kind", last, Map.<String, Body<Done>>of("good", f -> Ref.done()));
    flow.task("parse", last, Integer.class, (text, context) -> Integer.parseInt(text)).repeatable();
    return flow.gate("quality").require("good", last, "good"::equals).map(GateResult::open);
  }

  @Test
  void placeholdersAreNotJudgedAndOpenNoGate() {
    var result = dry(DryRunTest::strict);
    assertThat(result.failures()).isEmpty();
    assertThat(result.output().asBoolean()).isFalse();
    assertThat(result.gates().getFirst().rules().getFirst().judgement().status())
        .isEqualTo(Judgement.Status.UNCHECKED);
    assertThat(result.agentCalls()).map(AgentCall::step).containsExactly("draft", "fix#1/fix");
    assertThat(fake.requests()).isEmpty();
  }

  @Test
  void theSameAnswersAreJudgedInARealRun() {
    fake.onAny().answer("placeholder");
    assertThat(run(RunOptions.defaults(), DryRunTest::strict).failures())
        .map(Failure::kind)
        .containsExactly(Failure.Kind.REJECTED);
  }

  @Test
  void whatGoesWrongBeforeTheFirstPlaceholderIsReal() {
    var failed =
        dry(
            flow ->
                flow.task(
                        "read",
                        Ref.of("tasks.md"),
                        String.class,
                        (name, context) -> Files.readString(workspace.resolve(name)))
                    .repeatable());
    assertThat(failed.status()).isEqualTo(RunStatus.FAILED);
    var blocked =
        dry(Body.of(flow -> flow.blockIf("aimless", Ref.of(""), String::isEmpty, "No goal.")));
    assertThat(blocked.status()).isEqualTo(RunStatus.BLOCKED);
  }

  @Test
  void aMistakeInTheDefinitionIsStillFound() {
    var result =
        dry(
            flow ->
                flow.artifact(
                    "out", flow.agent("list").prompt("List.").map(text -> List.of().getFirst())));
    assertThat(result.failures()).map(Failure::kind).containsExactly(Failure.Kind.DEFINITION);
  }

  @Test
  void aCheckNeitherWritesNorStartsAProgram() {
    var result =
        dry(
            flow -> {
              flow.task(
                      "note",
                      Ref.of("notes.md"),
                      (name, context) -> Files.writeString(workspace.resolve(name), "x"))
                  .check()
                  .mayWrite("notes.md");
              return flow.task(
                      "look",
                      Ref.of("seen"),
                      Checked.class,
                      (name, context) ->
                          new Checked(
                              7
                                  + context
                                      .launch(
                                          new ProcessBuilder(
                                              "touch", workspace.resolve(name).toString()))
                                      .waitFor()))
                  .check();
            });
    assertThat(result.output()).isEqualTo(Shape.toJson(new Checked(0)));
    assertThat(workspace).isEmptyDirectory();
  }

  @Test
  void workThatIsOnlySafeToRepeatIsNotDoneOnAMadeUpApproval() {
    List<String> done = new ArrayList<>();
    var result =
        dry(
            flow -> {
              flow.task("read", Ref.of("read"), (it, context) -> done.add(it)).repeatable();
              flow.approval("manager");
              flow.task("look", Ref.of("look"), (it, context) -> done.add(it)).check();
              return flow.task("pay", Ref.of("pay"), (it, context) -> done.add(it)).repeatable();
            });
    assertThat(result.status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(done).containsExactly("read", "look");
  }
}
