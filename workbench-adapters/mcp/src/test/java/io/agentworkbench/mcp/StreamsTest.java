package io.agentworkbench.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.RunStatus;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class StreamsTest extends Served {
  private static final String OPENING =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      """;

  @Test
  void theEndOfInputSuspendsRunsAndALaterConnectionResumesThem() throws Exception {
    CountDownLatch hanging = hangingOnce("write");
    agents.onAny().answer("done");
    String working;
    String waiting;
    try (Client client = withForms(WRITE, SHIP)) {
      working = client.start("write");
      waiting = client.start("ship");
      hanging.await();
      client.await(waiting, RunStatus.WAITING);
    }
    assertThat(terminal.result(working).status()).isEqualTo(RunStatus.SUSPENDED);
    assertThat(terminal.result(waiting).questions()).hasSize(1);
    assertThat(store.runs()).noneMatch(store::held);

    try (Client client = withoutForms(WRITE)) {
      client.resume(working);
      client.await(working, RunStatus.COMPLETED);
    }
  }

  @Test
  void requestsBeforeTheEndAreAnsweredAndJunkEndsNothing() throws IOException {
    agents.onAny().hang();
    String requests =
        OPENING.replace("\n", "\r\n\r\n")
            + """
            not JSON
            null
            {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_workflows"}}
            {"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"approve","arguments":{}}}
            {"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"start_workflow","arguments":{"workflow":"write","goal":"写\\n诗"}}}""";
    InputStream in = new ByteArrayInputStream(requests.getBytes(UTF_8));
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    WorkbenchBuilder builder = engine();
    List<Workflow<?, ?>> workflows = List.of(WRITE);
    WorkflowServer.of(builder, workflows).serve(in, out);

    List<String> responses = new ArrayList<>();
    for (String line : out.toString(UTF_8).lines().toList()) {
      JsonNode response = Client.JSON.readTree(line);
      responses.add(response.path("id") + " " + response.at("/error/code").asText("ok"));
    }
    assertThat(responses)
        .containsExactlyInAnyOrder(
            "1 ok", "null -32700", "null -32700", "2 ok", "3 -32602", "4 ok");
    assertThat(terminal.runs())
        .map(run -> run.status() + " " + run.input().asText())
        .containsExactly("SUSPENDED 写\n诗");
  }

  @Test
  void aClientThatNoLongerReadsEndsTheServerThoughItsInputIsOpen() throws Exception {
    Pipe input = Pipe.open();
    Pipe output = Pipe.open();
    output.source().close();
    try (var sink = input.sink();
        var broken = new PrintStream(Channels.newOutputStream(output.sink()), true, UTF_8)) {
      sink.write(UTF_8.encode(OPENING));

      server(WRITE).serve(Channels.newInputStream(input.source()), broken);

      assertThat(broken.checkError()).isTrue();
    }
  }

  @Test
  void aRequestBeforeTheHandshakeIsAnsweredAndTheHandshakeStillWorks() throws IOException {
    String requests =
        """
      {"jsonrpc":"2.0","id":"probe","method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}
      {"jsonrpc":"2.0","id":7,"method":"tools/list"}
      {"jsonrpc":"2.0","id":8,"method":"tools/call","params":{"name":"start_workflow","arguments":{"workflow":"write","goal":"x"}}}
      {"jsonrpc":"2.0","id":9,"method":"ping"}
      """
            + OPENING
            + """
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      """;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    server(WRITE).serve(new ByteArrayInputStream(requests.getBytes(UTF_8)), out);

    List<String> responses = new ArrayList<>();
    for (String line : out.toString(UTF_8).lines().toList()) {
      JsonNode response = Client.JSON.readTree(line);
      responses.add(response.path("id").asText() + " " + response.at("/error/code").asText("ok"));
    }
    assertThat(responses)
        .containsExactlyInAnyOrder("probe -32601", "7 -32600", "8 -32600", "9 ok", "1 ok", "2 ok");
    assertThat(terminal.runs()).isEmpty();
  }
}
