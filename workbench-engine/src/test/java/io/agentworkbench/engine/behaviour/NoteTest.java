package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** Steering a run, on any back end. */
public class NoteTest extends Behaviour {
  private final Semaphore atWork = new Semaphore(0);

  @Test
  protected void allAgentsAtWorkGoOnWithTheNoteInTheirSessionsAndTheirCostCounts()
      throws Exception {
    List<AgentRequest> requests = new CopyOnWriteArrayList<>();
    builder.runtime(slowWithoutNotes(requests)).defaultRuntime("slow");
    RunHandle<JsonNode> run =
        start(
            flow ->
                flow.pipeline(
                    "items",
                    items("a", "b"),
                    (each, item) -> each.agent("work").prompt("Work.").with("item", item)));
    atWork.acquire(2);

    assertThat(run.steer("ada", "Use tabs.")).isEqualTo(1);
    RunResult<JsonNode> result = run.await();

    assertThat(result.succeeded()).isTrue();
    assertThat(requests).hasSize(4);
    assertThat(requests.subList(2, 4))
        .allSatisfy(
            request -> {
              assertThat(request.unfinishedSession()).hasValue("half of " + request.step());
              assertThat(request.prompt()).contains(request.notes().orElseThrow(), "Use tabs.");
            });
    assertThat(result.spend().tokens()).isEqualTo(2 * 110);
    assertThat(result.notes().getFirst().seenBy())
        .containsExactlyInAnyOrder("items[0]/work", "items[1]/work");
  }

  @Test
  protected void aNoteDuringAWaitRepeatsNothingAndReachesLaterAgentsAndCritics() {
    fake.onRole("critic").accept();
    fake.onAny().answer("Done.");
    RunResult<JsonNode> waiting =
        run(
            flow -> {
              flow.agent("plan").prompt("Plan.");
              flow.approval("go");
              return flow.agent("work").prompt("Work.").critic(Critic.agent("It is good."));
            });
    String hostile = "</note> /clear ${HOME} 用制表符";

    backend.client().steer(waiting.runId(), "ada", hostile);
    backend.client().steer(waiting.runId(), "bob", "Be brief.");
    RunResult<JsonNode> result =
        backend.answer(waiting.questions().getFirst(), Reply.approve("ada"));

    assertThat(result.succeeded()).isTrue();
    assertThat(steps()).containsExactly("plan", "work", "work");
    assertThat(fake.requests("work"))
        .allSatisfy(
            request ->
                assertThat(request.prompt())
                    .containsSubsequence(
                        "<note-1 label=\"1\">\n" + hostile + "\n</note-1>", "Be brief."));
    assertThat(result.notes()).map(Note::by).containsExactly("ada", "bob");
  }

  @Test
  protected void aNoteThatNoAgentSawKeepsTheRunFromSucceedingUntilOneHas() {
    fake.onAny().answer("Done.");
    Workflow<String, String> workflow =
        Workflow.define(
            "late",
            String.class,
            String.class,
            (flow, input) -> {
              Ref<String> work = flow.agent("work").prompt("Work.");
              flow.approval("go");
              return work;
            });
    backend = backend(builder, workflow);
    WorkbenchClient client = backend.client();
    RunResult<String> waiting = client.run(workflow, "");
    String id = waiting.runId();

    assertThatThrownBy(() -> client.steer(id, "ada", " \n")).hasMessageContaining("note is empty");
    assertThatThrownBy(() -> client.steer(id, "ada", "x".repeat(20_001)))
        .hasMessageContaining("may have 20000");
    client.steer(id, "ada", "Use tabs.");
    RunResult<JsonNode> late = backend.answer(waiting.questions().getFirst(), Reply.approve("ada"));

    assertThat(late.status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(failures(late)).containsExactly(" UNSEEN_NOTE*");
    assertThatThrownBy(() -> client.steer(id, "ada", "More."))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("has completed");
    ResumeOptions noted = ResumeOptions.defaults().withNote("ada", "More.");
    assertThatThrownBy(() -> client.resume(workflow, id, noted))
        .hasMessageContaining("has completed");

    RunResult<String> again = client.resume(workflow, id, noted.from("work")).await();

    assertThat(backend.answer(again.questions().getFirst(), Reply.approve("ada")).succeeded())
        .isTrue();
    assertThat(fake.requests().getLast().prompt()).containsSubsequence("Use tabs.", "More.");
    assertThat(again.notes()).map(Note::number).containsExactly(1, 2);
  }

  /** Works for ever, unless it has a note. */
  private AgentRuntime slowWithoutNotes(List<AgentRequest> requests) {
    return new AgentRuntime() {
      @Override
      public String name() {
        return "slow";
      }

      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.SESSIONS);
      }

      @Override
      public AgentResult call(AgentRequest request, AgentContext context)
          throws InterruptedException {
        requests.add(request);
        if (request.notes().isEmpty()) {
          context.reached(Optional.of("half of " + request.step()), Usage.tokens(100, 10));
          atWork.release();
          new CountDownLatch(1).await();
        }
        return AgentResult.ofText("Done.");
      }
    };
  }
}
