package io.agentworkbench.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Done;
import io.agentworkbench.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** Scenarios in which agents call tools. */
class ScriptedToolTest {
  record Refund(String order, int cents) {}

  private static final Refund REFUND = new Refund("A-1", 500);

  private final Map<String, Refund> bank = new ConcurrentHashMap<>();
  private final Action<Refund, Done> refund =
      Action.of(
              "refund",
              Refund.class,
              (Refund request, ActionContext context) ->
                  bank.put(context.idempotencyKey(), request))
          .withDescription("Pays money back.");

  private static Scenario<String, String> helping(Action<?, ?> tool) {
    Scenario<String, String> scenario =
        Scenario.of(
            Workflow.define(
                "support",
                String.class,
                String.class,
                (flow, ticket) -> flow.agent("help").prompt("Help.").tools(tool)),
            "");
    scenario
        .agent("help")
        .callTool("refund", REFUND)
        .answerWith(request -> request.turns().getLast().results().getFirst().text());
    return scenario;
  }

  @Test
  void aCrashAtAnyRecordRefundsOnceAndPaysForNoTurnTwice() {
    Scenario<String, String> scenario =
        helping(refund.withApproval()).watching("refunds", bank.values());
    scenario.person("help").taking(Duration.ofDays(2)).approve();

    assertThat(scenario.assertSurvivesCrashes())
        .hasSizeGreaterThan(10)
        .allSatisfy(
            run -> {
              run.assertToolCalls("refund", REFUND).assertOutput("Done.");
              assertThat(run.answers("help", String.class)).containsExactly("Done.");
              assertThat(run.result().replies())
                  .filteredOn(reply -> reply.question().text().contains("Allow it?"))
                  .hasSize(1);
            });
  }

  @Test
  void aToolThatIgnoresItsKeyIsFoundOut() {
    Scenario<String, String> scenario =
        helping(
            Action.of("refund", Refund.class, (request, context) -> {}).withDescription("Pays."));

    assertThatThrownBy(scenario::assertSurvivesCrashes)
        .hasMessageContaining("'refund' of help ran twice");
  }

  @Test
  void aScriptedToolMayFailOrHang() {
    Scenario<String, String> scenario = helping(refund.withTimeout(Duration.ofHours(1)));
    scenario.tool("refund").succeed().or().fail("The bank is closed.").or().hang();

    List<TestRun<String>> runs = scenario.explore().runs();

    assertThat(runs)
        .map(TestRun::output)
        .containsExactlyInAnyOrder(
            "Done.",
            "The bank is closed.",
            "The tool was stopped after 1h, and may or may not have taken effect.");
    assertThat(bank).isEmpty();
    assertThatThrownBy(() -> scenario.tool("refnud")).hasMessageContaining("has a tool 'refnud'");
    assertThatThrownBy(() -> runs.getFirst().assertToolCalls("refund"))
        .hasMessageContainingAll("but it ran with", "called refund");
    assertThatThrownBy(() -> runs.getFirst().assertToolCalls("refnud"))
        .hasMessageContaining("No agent was given");
  }
}
