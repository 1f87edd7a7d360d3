package io.agentworkbench.engine.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Action;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The run that release 0.2.0 left waiting in a journal, in PostgreSQL and on Temporal: after two
 * tool calls, of which one was approved, a sleep, a note, and a race that a signal won. Mend the
 * code or add a migration, and never change those files or these steps.
 */
public final class ReleasedRefund {
  public static final String ID = "refund";

  private final List<String> performed = new CopyOnWriteArrayList<>();

  public final Workflow<String, String> workflow =
      Workflow.define(
          "refund",
          String.class,
          String.class,
          (flow, ticket) -> {
            Ref<String> reply =
                flow.agent("help")
                    .tools(tool("look_up").asReadOnly(), tool("pay").withApproval())
                    .prompt("Settle the ticket.")
                    .with("ticket", ticket);
            flow.sleep("brief", Duration.ofMillis(1));
            Ref<String> winner =
                flow.race("first", Object.class)
                    .fork("settled", branch -> branch.signal("settled", String.class))
                    .fork(
                        "late",
                        branch ->
                            branch.sleepUntil("due", Ref.of(Instant.parse("2999-01-01T00:00:00Z"))))
                    .winner();
            flow.artifact("reply.txt", reply);
            flow.approval("close").showing(reply);
            return flow.agent("end").prompt("End.").zip(winner, (end, won) -> end + " " + won);
          });

  private Action<String, String> tool(String name) {
    return Action.of(
            name,
            String.class,
            String.class,
            (order, call) -> {
              performed.add(name);
              return name + " " + order;
            })
        .withDescription("Takes an order's id.");
  }

  public static void assertWhole(RunResult<?> stored) {
    assertThat(stored.status()).as("%s", stored).isEqualTo(RunStatus.WAITING);
    assertThat(stored.labels()).containsEntry("tenant", "acme");
    assertThat(stored.toolCalls()).extracting("tool").containsExactly("look_up", "pay");
    assertThat(stored.notes()).extracting("text").containsExactly("Be brief.");
    assertThat(stored.spend().costUsd()).isEqualByComparingTo("0.75");
    assertThat(stored.questions()).map(Question::step).containsExactly("close");
  }

  /** Opens the run in this builder's store, and takes it to its end with one more call. */
  public void assertGoesOn(WorkbenchBuilder builder) {
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents.onStep("end").answer("closed");
    try (Workbench workbench = builder.runtime(agents).build()) {
      RunResult<?> stored = workbench.result(ID);
      assertWhole(stored);
      assertThat(workbench.questions()).isEqualTo(stored.questions());
      assertThat(new String(workbench.artifact(ID, "reply.txt"), UTF_8)).isEqualTo("已退款 😀");
      assertThat(workbench.previewResume(workflow, ID, ResumeOptions.defaults())).isEmpty();

      workbench.answer(ID, stored.questions().getFirst().id(), Reply.approve("dev"));
      RunResult<String> ended = workbench.resume(workflow, ID).await();
      assertThat(ended.succeeded()).as("%s", ended).isTrue();
      assertThat(ended.output()).isEqualTo("closed settled");
    }
    assertThat(agents.requests()).map(AgentRequest::step).containsExactly("end");
    assertThat(agents.requests().getFirst().prompt()).contains("Be brief.");
    assertThat(performed).isEmpty();
  }
}
