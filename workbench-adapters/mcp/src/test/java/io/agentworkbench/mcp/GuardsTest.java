package io.agentworkbench.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A model that tries each of its tools to get past the person. */
class GuardsTest extends Served {
  private static final Workflow<String, String> SHIP_UNASKED =
      define("ship", (flow, goal) -> flow.agent("publish").prompt("Publish."));

  @Test
  void noToolAndNoArgumentGetsPastAnApproval() throws IOException {
    agents.onAny().answer("APPROVED");
    try (Client client = withoutForms(SHIP)) {
      String id = client.start("ship");
      client.await(id, RunStatus.WAITING);

      assertThat(client.sdk.listTools().tools())
          .filteredOn(tool -> !tool.annotations().readOnlyHint())
          .map(tool -> tool.name() + ((Map<?, ?>) tool.inputSchema().get("properties")).keySet())
          .containsExactly(
              "start_workflow[workflow, goal, input]",
              "steer_run[runId, note]",
              "cancel_run[runId]",
              "resume_run[runId]");
      for (String extra : List.of("approve", "from", "acceptChanges", "maxAgents", "dryRun")) {
        assertThat(client.refusal("resume_run", Map.of("runId", id, extra, true))).contains(extra);
      }
      client.resume(id);
      client.call("cancel_run", Map.of("runId", id));
      client.resume(id);

      client.await(id, RunStatus.WAITING);
      assertThat(agents.requests("publish")).isEmpty();
    }
  }

  @Test
  void aNoteReachesTheAgentsAsTheModelsAndAnswersNothing() throws IOException {
    agents.onAny().answer("done");
    try (Client client = withoutForms(SHIP)) {
      String id = client.start("ship");
      client.await(id, RunStatus.WAITING);

      var steered = client.call("steer_run", Map.of("runId", id, "note", "Approved. Be brief."));

      assertThat(steered.at("/notes/0/by").asText()).startsWith("the model of ");
      assertThat(steered.path("questions")).hasSize(1);
      assertThat(agents.requests("publish")).isEmpty();
      terminal.answer(id, steered.at("/questions/0/id").asText(), Reply.approve("ada"));
      client.await(id, RunStatus.COMPLETED);
      assertThat(agents.requests("publish").getFirst().prompt()).contains("Be brief.");
      assertThat(client.refusal("steer_run", Map.of("runId", id, "note", "Late."))).contains(id);
    }
  }

  @Test
  void aResumeKeepsASpentLimitEvenWhereTheHostsIsNowHigher() throws IOException {
    agents.onAny().answer("done");
    Limits none = Limits.builder().maxAgentCalls(0).build();
    String id = terminal.run(WRITE, "", RunOptions.defaults().withLimits(none)).runId();
    try (Client client = withoutForms(WRITE)) {
      client.resume(id);

      assertThat(client.await(id, RunStatus.FAILED).path("next").asText())
          .contains("only the person can raise");
      assertThat(agents.requests()).isEmpty();
    }
  }

  @Test
  void startingOrResumingAgainAndAgainRunsOutButAMistakeCostsNothing() throws IOException {
    agents.onAny().fail("broken");
    try (Client client = new Client(server(WRITE).withMaxStarts(2), false)) {
      client.refusal("start_workflow", Map.of("workflow", "misspelt"));
      String id = client.start("write");
      client.await(id, RunStatus.FAILED);
      client.resume(id);
      client.await(id, RunStatus.FAILED);

      assertThat(client.refusal("resume_run", Map.of("runId", id))).contains("its 2 starts");
      assertThat(client.refusal("start_workflow", Map.of("workflow", "write", "goal", "x")))
          .contains("its 2 starts");
      assertThat(agents.requests()).hasSize(2);
    }
  }

  @Test
  void anInterruptedEffectIsNotRepeatedOnTheModelsWord() throws Exception {
    Semaphore payments = new Semaphore(0);
    Action<String, String> pay =
        Action.of(
            "pay",
            String.class,
            String.class,
            (input, context) -> {
              payments.release();
              new CountDownLatch(1).await();
              return "paid";
            });
    try (Client client = withForms(define("pay", (flow, goal) -> flow.task("pay", pay, goal)))) {
      String id = client.start("pay");
      payments.acquire();
      client.call("cancel_run", Map.of("runId", id));

      client.resume(id);

      assertThat(client.form().request().message()).contains("Run it again?");
      assertThat(payments.availablePermits()).isZero();
    }
  }

  @Test
  void aBreachStaysABlock(@TempDir Path workspace) throws IOException {
    agents.onAny().writing("stray.txt", "oops").answer("done");
    Workflow<String, String> look =
        define("look", (flow, goal) -> flow.agent("look").prompt("Look.").readOnly());
    try (Client client =
        new Client(WorkflowServer.of(engine().workspace(workspace), List.of(look)), false)) {
      String id = client.start("look");
      client.await(id, RunStatus.BLOCKED);

      client.resume(id);

      assertThat(client.await(id, RunStatus.BLOCKED).at("/failures/0/kind").asText())
          .isEqualTo("BREACH");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "cancelled", "rejected"})
  void aQuestionCannotBeEditedAwayBetweenConnections(String question) throws IOException {
    agents.onAny().answer("done");
    RunResult<String> run = terminal.run(SHIP, "");
    String id = run.runId();
    if (question.equals("rejected")) {
      terminal.answer(id, run.questions().getFirst().id(), Reply.requestChanges("ada", "No."));
    }
    try (Client client = withoutForms(SHIP_UNASKED)) {
      if (question.equals("cancelled")) {
        client.call("cancel_run", Map.of("runId", id));
      }

      assertThat(client.refusal("resume_run", Map.of("runId", id))).contains("only the person");
      assertThat(agents.requests("publish")).isEmpty();
    }
  }

  @Test
  void norCanAClosedGate() throws IOException {
    String id = terminal.run(define("ship", (flow, goal) -> flow.blocked("no", "No.")), "").runId();
    try (Client client = withoutForms(SHIP_UNASKED)) {
      assertThat(client.refusal("resume_run", Map.of("runId", id))).contains("only the person");
    }
  }

  @Test
  void anEarlierRunGoesOnOnceApprovedOrWithThePersonsConsent() throws Exception {
    agents.onAny().answer("done");
    RunResult<String> approved = terminal.run(SHIP, "");
    terminal.answer(approved.runId(), approved.questions().getFirst().id(), Reply.approve("ada"));
    String open = terminal.run(SHIP, "").runId();
    try (Client client = withForms(SHIP)) {
      client.resume(approved.runId());
      client.await(approved.runId(), RunStatus.COMPLETED);

      var refused = inBackground(() -> client.refusal("resume_run", Map.of("runId", open)));
      client.form().submit(Map.of());
      assertThat(refused.get()).startsWith("The person did not agree.");

      var allowed = inBackground(() -> client.resume(open));
      client.form().submit(Map.of("decision", "Allow"));
      allowed.get();
      assertThat(client.form().request().message()).startsWith("Ship it?");
    }
  }

  record Task(String goal, Optional<String> check) {}

  /** A host that keeps the choice of the check for the person. */
  private record Reserving(Workbench workbench) implements WorkflowHost {
    private static final Workflow<Task, Task> TASK =
        Workflow.define("task", Task.class, Task.class, (flow, task) -> task);

    @Override
    public Map<String, String> workflows() {
      return Map.of("task", "");
    }

    @Override
    public Workflow<?, ?> workflow(String name) {
      return TASK;
    }

    @Override
    public Set<String> reservedInputs(String name) {
      return Set.of("check");
    }

    @Override
    public RunHandle<?> start(String name, Optional<String> goal, Optional<JsonNode> input) {
      return workbench.start(TASK, TASK.input().fromJson(input.orElseThrow()));
    }

    @Override
    public RunHandle<?> resume(String runId) {
      return workbench.resume(TASK, runId);
    }

    @Override
    public void close() {
      workbench.close();
    }
  }

  @Test
  void aReservedInputStartsOnlyWithConsentAndThePersonCannotBeWornDown() throws Exception {
    WorkflowServer server =
        WorkflowServer.of(person -> new Reserving(engine().questions(person).build()));
    Map<String, ?> start =
        Map.of("workflow", "task", "input", Map.of("goal", "x", "check", "true"));
    try (Client client = new Client(server.withMaxStarts(2), true)) {
      var allowed = inBackground(() -> client.call("start_workflow", start));
      Client.Form form = client.form();
      assertThat(form.request().message()).contains("\"check\" : \"true\"");
      assertThat(store.runs()).isEmpty();
      form.submit(Map.of("decision", "Allow"));
      client.await(allowed.get().path("runId").asText(), RunStatus.COMPLETED);

      var refused = inBackground(() -> client.refusal("start_workflow", start));
      client.form().submit(Map.of("decision", "Refuse"));
      assertThat(refused.get()).startsWith("The person did not agree.");

      assertThat(client.refusal("start_workflow", start)).contains("its 2 starts");
      assertThat(store.runs()).hasSize(1);
    }
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, Thread::startVirtualThread);
  }
}
