package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.ToolServer;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.SandboxSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real programs call Java tools. */
class ToolsIT {
  record Refund(String order, int cents) {}

  @TempDir Path scratch;
  @TempDir Path state;

  private final List<Refund> paid = new CopyOnWriteArrayList<>();
  private final Action<String, String> lookUp =
      Action.of("look-up", String.class, String.class, (order, context) -> order + " has shipped")
          .withDescription("Finds an order.")
          .asReadOnly();
  private final Action<Refund, String> refund =
      Action.of(
              "refund",
              Refund.class,
              String.class,
              (Refund request, ActionContext context) -> {
                paid.add(request);
                return "receipt 7";
              })
          .withDescription("Pays money back.")
          .withApproval();

  @ParameterizedTest
  @CsvSource({"claude-code, true", "pi, false", "codex, false", "acp, false"})
  void aProgramLooksUpWaitsForApprovalAndGoesOnInAnotherEngine(String runtime, boolean sandboxed)
      throws Exception {
    Path server = scratch.resolve("notes.py");
    Files.copy(LiveAgents.class.getResourceAsStream("mcp_server.py"), server);
    Role clerk =
        Role.named("clerk")
            .onlyTools(
                Optional.of(List.of("Read")).filter(only -> runtime.matches("claude-code|pi")))
            .putMcpServers("notes", ToolServer.command("/usr/bin/python3", server.toString()))
            .build();
    Workflow<String, String> help =
        Workflow.define(
            "support",
            String.class,
            String.class,
            (flow, ticket) ->
                flow.agent("help").role(clerk).prompt("Help the customer.").tools(lookUp, refund));
    try (LiveAgents agents = LiveAgents.start(scratch)) {
      agents.script(
          Turn.mcp("host", "look-up", Map.of("value", "A-1")),
          Turn.mcp("notes", "look", Map.of()),
          Turn.mcp("host", "refund", Map.of("order", "A-1", "cents", 500)),
          Turn.say("I wait."));
      agents
          .on("are settled", Turn.say("Refunded."))
          .variable("GEMINI_CLI_TRUST_WORKSPACE", "true");
      WorkbenchBuilder engine = Workbench.builder().store(RunStores.journal(state)).register(help);
      if (sandboxed) {
        engine
            .runtime(runtime, agents.settingsWithoutNetwork(runtime))
            .sandbox(
                SandboxSettings.builder()
                    .mode(SandboxSettings.Mode.REQUIRED)
                    .network(SandboxSettings.Network.CLOSED)
                    .addWritable(scratch.toString())
                    .build());
      } else {
        engine.runtime(runtime, agents.settings(runtime));
      }
      RunResult<String> waiting;
      try (Workbench first = engine.build()) {
        waiting = first.run(help, "", RunOptions.defaults().withId("r"));
      }
      assertThat(waiting.questions())
          .as("%s %s", waiting, waiting.agentCalls())
          .singleElement()
          .matches(question -> question.shown().get("arguments").path("cents").asInt() == 500);
      assertThat(agents.requests().getFirst().body().toString())
          .contains("Pays money back.", "cents");
      assertThat(agents.requests().getLast().text())
          .contains("A-1 has shipped", "End your turn now");
      assertThat(RunStores.journal(state).folder("r").resolve("scratch/look")).exists();
      assertThat(waiting.confinement().contains(Confinement.BUBBLEWRAP)).isEqualTo(sandboxed);
      assertThat(paid).isEmpty();
      assertThat(agents.processes()).isEmpty();

      try (Workbench second = engine.build()) {
        second.answer("r", waiting.questions().getFirst().id(), Reply.approve("ada"));
        RunResult<JsonNode> result = second.await("r");

        assertThat(result.output().asText()).isEqualTo("Refunded.");
        assertThat(result.toolCalls())
            .map(call -> call.tool() + " " + call.status())
            .containsExactly("look-up DONE", "refund DONE");
      }
      assertThat(paid).containsExactly(new Refund("A-1", 500));
      assertThat(agents.requests()).hasSize(5);
      assertThat(agents.requests().getLast().text())
          .containsOnlyOnce("Help the customer.")
          .contains("A-1 has shipped", "receipt 7");
    }
  }

  @Test
  void aScriptInTheSandboxCallsAToolAndFindsNoOtherCallsEndpoint(@TempDir Path bin)
      throws Exception {
    Path other = Files.createTempDirectory("workbench-agent-");
    Path agent =
        Programs.script(
            bin.resolve("agent"),
            """
      exec /usr/bin/python3 -c '
      import json, os, subprocess, sys
      server = json.loads(sys.stdin.readline())["mcpServers"]["host"]
      call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "look-up", "arguments": {"value": "A-1"}}}
      out = subprocess.run([server["command"], *server["args"]], env=server["env"], input=json.dumps(call), capture_output=True, text=True)
      print(json.dumps({"text": json.loads(out.stdout)["result"]["content"][0]["text"] + " " + str(os.path.exists(sys.argv[1]))}))
      ' "$1"
      """);
    try (Workbench workbench =
        Workbench.builder()
            .store(RunStores.journal(state))
            .runtime(
                "exec",
                Map.of(
                    "program",
                    List.of(agent.toString(), other.toString()),
                    "callsTools",
                    true,
                    "inheritDefaults",
                    false,
                    "environment",
                    Map.of("HOME", scratch.toString(), "PATH", "/usr/bin:/bin")))
            .sandbox(SandboxSettings.builder().network(SandboxSettings.Network.CLOSED).build())
            .build()) {
      assertThat(
              workbench
                  .run(
                      Workflow.define(
                          "support",
                          String.class,
                          String.class,
                          (flow, ticket) ->
                              flow.agent("help").prompt("Help.").readOnly().tools(lookUp)),
                      "")
                  .output())
          .isEqualTo("A-1 has shipped False");
    } finally {
      Files.delete(other);
    }
  }
}
