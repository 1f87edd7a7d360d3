package io.agentworkbench.cli.internal.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.config.ProjectConfig;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The command as a process, started and spoken to by the SDK's own stdio client. */
class McpProcessIT extends McpProject {
  private McpSyncClient client;

  @AfterEach
  void disconnect() {
    client.closeGracefully();
  }

  @Test
  void editingFilesGetsTheModelPastNeitherAnApprovalNorALimit() throws IOException {
    cli.write(ProjectConfig.PATH, "limits: {maxAgents: 1}");
    connect();
    String id = start("ship");
    assertThat(await(id).at("/questions/0/forThePersonToType").asText())
        .startsWith("workbench approve " + id);

    cli.write(SHIP_FILE, SHIP.replace(APPROVAL, "  - {id: more, agent: More.}\n"));
    cli.write(ProjectConfig.PATH, "limits: {maxAgents: 100}");
    call("cancel_run", Map.of("runId", id));
    JsonNode resumed = call("resume_run", Map.of("runId", id));
    assertThat((resumed.path("questions").isEmpty() ? await(id) : resumed).at("/questions/0/text"))
        .hasToString("\"Ship it?\"");

    assertThat(cli.run("approve", id).exits(2).err()).contains("only its user can");
    cli.typing().run("approve", id).exits(0);
    assertThat(await(id).path("output").asText()).isEqualTo("The notes, 写好了.");
    String edited = start("ship");
    assertThat(await(edited).at("/questions/0/text").asText()).contains("is new");
    cli.typing().run("approve", edited).exits(0);
    assertThat(await(edited).at("/failures/0/kind").asText()).isEqualTo("LIMIT");
  }

  @Test
  void aSignalSuspendsTheRunAndEndsItsAgent() throws Exception {
    Path pipe = pipe("pid");
    agent = cli.program("agent", "echo $$ >../pid; exec sleep 600");
    connect();
    String id = start("ship");
    ProcessHandle working =
        ProcessHandle.of(Long.parseLong(Files.readString(pipe).strip())).orElseThrow();
    ProcessHandle server = working.parent().orElseThrow();
    assertThat(server.parent()).contains(ProcessHandle.current());

    server.destroy();
    server.onExit().get();

    assertThat(working.isAlive()).isFalse();
    try (Workbench store = Workbench.builder().store(RunStores.journal(cli.state())).build()) {
      assertThat(store.events(id, 0).getLast().event())
          .isInstanceOfSatisfying(
              Event.RunStopped.class, it -> assertThat(it.status()).isEqualTo(RunStatus.SUSPENDED));
    }
  }

  private void connect() {
    List<String> command = server();
    ServerParameters parameters =
        ServerParameters.builder(command.getFirst())
            .args(command.subList(1, command.size()))
            .build();
    client =
        McpClient.sync(
                new StdioClientTransport(parameters, new JacksonMcpJsonMapper(new ObjectMapper())))
            .initializationTimeout(Duration.ofMinutes(2))
            .requestTimeout(Duration.ofMinutes(2))
            .build();
    client.initialize();
  }

  private String start(String workflow) throws IOException {
    return call("start_workflow", Map.of("workflow", workflow, "goal", "the notes"))
        .path("runId")
        .asText();
  }

  private JsonNode await(String id) throws IOException {
    return call("inspect_run", Map.of("runId", id, "waitSeconds", 50));
  }

  private JsonNode call(String tool, Map<String, Object> arguments) throws IOException {
    CallToolResult result =
        client.callTool(CallToolRequest.builder(tool).arguments(arguments).build());
    assertThat(result.isError()).as("%s", result).isFalse();
    return Json.read(((TextContent) result.content().getFirst()).text());
  }
}
