package io.agentworkbench.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AttributesTest extends Traced {
  record Review(String verdict) {}

  private static final List<String> SECRETS =
      List.of(
          "secret-prompt",
          "secret-answer",
          "secret-reason",
          "secret-argument",
          "secret-input",
          "secret-result",
          "secret-question",
          "secret-reply",
          "secret-person",
          "secret-failure");

  @Test
  void anAttemptCarriesTheGenAiNames() {
    agents
        .onAny()
        .answer(
            AgentResult.builder()
                .output(Shape.toJson(new Review("fine")))
                .model("claude-sonnet-5-20260901")
                .session("thread-7#130,20,0")
                .usage(Usage.tokens(130, 20).withCost(new BigDecimal("0.25")))
                .build());
    Role reviewer = Role.named("reviewer").addRoutes(Route.any().withModel("sonnet")).build();
    try (Workbench workbench = engine().role(reviewer).build()) {
      workbench.run(
          define(
              (flow, goal) ->
                  flow.agent("review", Review.class)
                      .role("reviewer")
                      .prompt("Review.")
                      .map(Review::verdict)),
          "");
    }

    assertThat(attributes(span("invoke_agent reviewer").getAttributes()))
        .containsAllEntriesOf(
            Map.of(
                "gen_ai.operation.name", "invoke_agent",
                "gen_ai.agent.name", "reviewer",
                "gen_ai.provider.name", "anthropic",
                "gen_ai.request.model", "sonnet",
                "gen_ai.response.model", "claude-sonnet-5-20260901",
                "gen_ai.conversation.id", "thread-7",
                "gen_ai.output.type", "json",
                "gen_ai.usage.input_tokens", 130L,
                "gen_ai.usage.output_tokens", 20L,
                "workbench.cost.usd", 0.25));
    assertThat(attributes(span("invoke_workflow ship").getAttributes()))
        .containsEntry("gen_ai.operation.name", "invoke_workflow")
        .containsEntry("gen_ai.workflow.name", "ship")
        .doesNotContainKey("gen_ai.usage.input_tokens");
  }

  @Test
  void whatARuntimeDoesNotReportIsLeftOutAndASessionThatIsNoIdToo() {
    agents.onAny().answer(AgentResult.builder().text("done").session("user: hello").build());
    run((flow, goal) -> flow.agent("work").prompt("Work."));

    assertThat(attributes(span("invoke_agent work").getAttributes()))
        .containsEntry("gen_ai.provider.name", agents.name())
        .doesNotContainKeys(
            "gen_ai.usage.input_tokens", "workbench.cost.usd", "gen_ai.conversation.id");
  }

  @Test
  void noTextIsRecordedByDefault() {
    runWithSecrets();

    assertThat(spans().toString()).contains("execute_tool lookup").doesNotContain("secret");
    assertThat(attribute(span("exec sh"), "process.exit.code")).isEqualTo(3L);
    assertThat(attribute(spans("invoke_agent write").getFirst(), "error.type"))
        .isEqualTo("REJECTED");
  }

  @Test
  void allTextIsRecordedOnRequest() {
    tracing = tracing.withContent();
    runWithSecrets();

    assertThat(spans().toString()).contains(SECRETS);
    assertThat(attribute(spans("invoke_agent write").getFirst(), "gen_ai.output.messages"))
        .isEqualTo(
            "[{\"role\":\"assistant\",\"parts\":[{\"type\":\"text\",\"content\":\"secret-answer\"}],\"finish_reason\":\"stop\"}]");
  }

  @Test
  void aLongPromptIsCutBetweenCharactersAndStaysJson() throws IOException {
    tracing = tracing.withContent();
    agents.onAny().answer("done");
    run((flow, goal) -> flow.agent("work").prompt("\"" + "😀".repeat(50_000)));

    String messages = (String) attribute(span("invoke_agent work"), "gen_ai.input.messages");
    String prompt = new ObjectMapper().readTree(messages).at("/0/parts/0/content").asText();
    assertThat(prompt).hasSizeLessThan(33_000).contains("😀[").endsWith(" more characters]");
  }

  private void runWithSecrets() {
    agents.onStep("write").answer("secret-answer").answer("better");
    agents.onStep("last").fail("secret-failure");
    Action<String, String> lookup =
        Action.of("lookup", String.class, String.class, (input, context) -> "secret-result");
    Workflow<String, String> workflow =
        define(
            (flow, goal) -> {
              flow.agent("write")
                  .prompt("secret-prompt")
                  .critic(Critic.check("secret-reason", "better"::equals));
              Ref<CommandResult> tests =
                  flow.check("tests", "/bin/sh", "-c", "echo secret-argument; exit 3");
              flow.gate("quality").require("ran", tests, any -> true);
              flow.task("find", lookup, goal);
              flow.ask("name", "secret-question");
              return flow.agent("last").prompt("Go on.");
            });
    try (Workbench workbench = engine().build()) {
      RunResult<String> run = workbench.run(workflow, "secret-input");
      workbench.answer(
          run.runId(),
          run.questions().getFirst().id(),
          Reply.value("secret-person", "secret-reply"));
      assertThat(workbench.resume(workflow, run.runId()).await().status())
          .isEqualTo(RunStatus.FAILED);
    }
  }

  @Test
  void anAgentsToolCallsAreSpansOfItsStepWithoutTheirContent() {
    agents
        .onAny()
        .callTool("look_up", "private order")
        .callTool("private name", "")
        .answer("Done.");
    Action<String, String> lookUp =
        Action.of("look_up", String.class, String.class, (order, context) -> "private result")
            .withDescription("Finds.");

    RunResult<String> result =
        run((flow, goal) -> flow.agent("help").prompt("Help.").tools(lookUp));

    assertThat(span("execute_tool look_up").getParentSpanId())
        .isEqualTo(span("agent help").getSpanId());
    assertThat(attribute(span("execute_tool look_up"), "gen_ai.tool.call.id"))
        .isEqualTo(result.toolCalls().getFirst().key());
    assertThat(attribute(span("execute_tool (refused)"), "workbench.status")).isEqualTo("FAILED");
    assertThat(spans().toString()).doesNotContain("private");
  }
}
