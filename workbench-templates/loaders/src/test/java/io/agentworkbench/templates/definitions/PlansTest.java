package io.agentworkbench.templates.definitions;

import static io.agentworkbench.templates.definitions.Bench.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlansTest {
  private static final Action<String, String> SHOUT =
      Action.of("shout", String.class, String.class, (text, context) -> text + "!");
  private static final JsonNode PLAN =
      json(
          """
          name: poem
          steps:
            - {id: write, agent: "写一首诗: no\\n# rhyme", retries: 3, critic: {check: "${write} is not empty"}}
            - {tool: shout, with: "${write}"}
          """);

  private Bench bench;

  @BeforeEach
  void create(@TempDir Path folder) {
    bench = new Bench(folder);
    bench.agents.onStep("write").answer("诗");
  }

  private static Workflow<String, JsonNode> planner() {
    return Plans.create().withTool(SHOUT, "Adds an exclamation mark to a text.").workflow();
  }

  private Workbench engine() {
    return bench
        .engine()
        .tool(SHOUT)
        .tool(
            Action.of("start", String.class, String.class, (name, context) -> name).asPrivileged())
        .build();
  }

  private RunResult<JsonNode> draft() {
    try (Workbench workbench = engine()) {
      return workbench.run(planner(), "A poem");
    }
  }

  @Test
  void exactlyThePlanThatWasShownRunsAfterConfirmationAndARestart() {
    bench
        .agents
        .onStep("draft")
        .answer(PLAN)
        .answer(json("{name: other, steps: [notify: swapped]}"));
    bench.write("project/AGENTS.md", "Be kind.");
    RunResult<JsonNode> waiting = draft();
    assertThat(bench.agents.requests()).singleElement().matches(AgentRequest::readOnly);
    String shown = waiting.questions().getFirst().shown().get("plan").asText();
    assertThat(json(shown)).isEqualTo(PLAN);

    try (Workbench restarted = engine()) {
      assertThat(restarted.resume(planner(), waiting.runId()).await().status())
          .isEqualTo(RunStatus.WAITING);
      assertThat(Bench.reply(restarted, planner(), waiting, Reply.approve("me")).output().asText())
          .isEqualTo("诗!");
      assertThat(bench.agents.requests())
          .extracting(AgentRequest::step)
          .containsExactly("draft", "run/write");
      assertThat(bench.agents.requests())
          .allMatch(request -> request.prompt().contains("rules are in [\"AGENTS.md\"]"));
      assertThat(bench.agents.requests()).allMatch(request -> request.tools().isEmpty());

      String saved = new String(restarted.artifact(waiting.runId(), Plans.ARTIFACT), UTF_8);
      assertThat(saved).isEqualTo(shown);
      assertThat(
              restarted
                  .run(YamlWorkflows.create().parse(saved, "saved"), json("{}"))
                  .output()
                  .asText())
          .isEqualTo("诗!");
    }
  }

  @Test
  void aPlanThatIsNotApprovedRunsNoStep() {
    bench.agents.onStep("draft").answer(PLAN);
    RunResult<JsonNode> waiting = draft();
    try (Workbench workbench = engine()) {
      assertThat(
              Bench.reply(workbench, planner(), waiting, Reply.requestChanges("me", "no")).status())
          .isEqualTo(RunStatus.BLOCKED);
    }
    assertThat(bench.agents.requests()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          steps: [command: ls] => at '- command: ls': a plan cannot contain a command
          steps: [group: [loop: [script: {language: sh, text: ls}]]] => cannot contain a script
          steps: [{agent: Go., critic: {command: ls}}] => cannot contain a command
          steps: [call: develop] => cannot contain a call
          steps: [tool: start] => cannot use the tool 'start'
          steps: [{agent: Go., retries: 4, critic: {agent: Good.}}] => from 0 to 3
          steps: [{agent: Go., tools: [start]}] => cannot use the tool 'start'
          limits: {maxAgentCalls: 9999}, steps: [agent: Go.] => cannot set limits
          inputs: {x: string}, steps: [agent: Go.] => a plan has no inputs
          steps: [agent: "${later}", {id: later, agent: Go.}] => a later step
          """)
  void anInvalidDraftGoesBackWithItsErrors(String plan, String error) {
    bench.agents.onStep("draft").answer(json("{name: bad, " + plan + "}")).answer(PLAN);
    assertThat(json(draft().questions().getFirst().shown().get("plan").asText())).isEqualTo(PLAN);
    assertThat(bench.agents.requests().get(1).prompt()).contains(error);
  }

  @Test
  void repairIsBoundedAndNobodyIsAskedAboutAnInvalidPlan() {
    bench.agents.onStep("draft").answer(json("{name: bad, steps: [command: ls]}"));
    RunResult<JsonNode> run = draft();
    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    assertThat(run.agentCalls()).hasSize(3);
    assertThat(run.questions()).isEmpty();
  }

  @Test
  void aPlanSpendsTheBudgetOfItsRun() {
    bench.agents.onStep("draft").answer(PLAN);
    try (Workbench workbench =
        bench.engine().tool(SHOUT).limits(Limits.builder().maxAgentCalls(1).build()).build()) {
      RunResult<JsonNode> run =
          Bench.reply(
              workbench, planner(), workbench.run(planner(), "A poem"), Reply.approve("me"));
      assertThat(run.failures()).extracting(Failure::kind).contains(Failure.Kind.LIMIT);
    }
  }

  @Test
  void aPrivilegedToolCannotBeOffered() {
    assertThatThrownBy(() -> Plans.create().withTool(SHOUT.asPrivileged(), ""))
        .hasMessageContaining("cannot be offered");
  }

  @Test
  void theExampleInThePromptIsAValidPlan() {
    String prompt = planner().steps().getFirst().prompt().orElseThrow();
    bench
        .agents
        .onStep("draft")
        .answer(
            json(
                prompt.substring(
                    prompt.indexOf("{\"name\""), prompt.indexOf("Steps run in order"))));
    RunResult<JsonNode> run = draft();
    assertThat(run.rejections()).isEmpty();
    assertThat(run.status()).isEqualTo(RunStatus.WAITING);
  }
}
