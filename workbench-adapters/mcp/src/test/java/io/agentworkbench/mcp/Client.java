package io.agentworkbench.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.Shape;
import io.agentworkbench.run.RunStatus;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** The SDK's client, joined to a server in this process by pipes that carry the stdio transport. */
final class Client implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JSON);

  /** Every line that the server has written. */
  final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  final McpSyncClient sdk;
  private final BlockingQueue<Form> forms = new LinkedBlockingQueue<>();
  private final Pipe toServer = Pipe.open();
  private final Pipe toClient = Pipe.open();
  private final Thread server;

  /** A form on the person's screen. */
  record Form(ElicitFormRequest request, CompletableFuture<ElicitResult> result) {
    void submit(Map<String, Object> content) {
      result.complete(new ElicitResult(ElicitResult.Action.ACCEPT, content));
    }
  }

  Client(WorkflowServer workflows, boolean showsForms) throws IOException {
    server =
        Thread.startVirtualThread(
            () ->
                workflows.serve(
                    Channels.newInputStream(toServer.source()),
                    Channels.newOutputStream(toClient.sink())));
    var builder =
        McpClient.sync(new Pipes())
            .clientInfo(McpSchema.Implementation.builder("editor", "1").build())
            .requestTimeout(Duration.ofMinutes(1));
    if (showsForms) {
      builder
          .capabilities(ClientCapabilities.builder().elicitation().build())
          .elicitation(
              request -> {
                Form form = new Form(request, new CompletableFuture<>());
                forms.add(form);
                return form.result.join();
              });
    }
    sdk = builder.build();
    sdk.initialize();
  }

  Form form() throws InterruptedException {
    return forms.take();
  }

  Form formIfShown() {
    return forms.poll();
  }

  CallToolResult raw(String tool, Map<String, ?> arguments) {
    return sdk.callTool(CallToolRequest.builder(tool).arguments(new HashMap<>(arguments)).build());
  }

  JsonNode call(String tool, Map<String, ?> arguments) {
    CallToolResult result = raw(tool, arguments);
    assertThat(result.isError()).as("%s", result).isFalse();
    return Shape.json(text(result, 0)).schema().orElseThrow();
  }

  String refusal(String tool, Map<String, ?> arguments) {
    CallToolResult result = raw(tool, arguments);
    assertThat(result.isError()).as("%s", result).isTrue();
    return text(result, 0);
  }

  String start(String workflow) {
    return call("start_workflow", Map.of("workflow", workflow, "goal", "the goal"))
        .path("runId")
        .asText();
  }

  JsonNode resume(String runId) {
    return call("resume_run", Map.of("runId", runId));
  }

  /** Waits for the run to stop with that status, or for WAITING to ask something. */
  JsonNode await(String runId, RunStatus status) {
    while (true) {
      boolean asks = status == RunStatus.WAITING;
      JsonNode run = call("inspect_run", Map.of("runId", runId, "waitSeconds", asks ? 0 : 30));
      RunStatus now = RunStatus.valueOf(run.path("status").asText());
      if (now == status && !(asks && run.path("questions").isEmpty())) {
        return run;
      }
      assertThat(now).as("%s", run).isIn(RunStatus.RUNNING, RunStatus.WAITING);
    }
  }

  static String text(CallToolResult result, int index) {
    return ((TextContent) result.content().get(index)).text();
  }

  /** Closes the server's input, and waits until it has returned. */
  @Override
  public void close() throws IOException {
    toServer.sink().close();
    Uninterruptibles.joinUninterruptibly(server);
    forms.forEach(form -> form.result.cancel(false));
    sdk.close();
    toClient.sink().close();
  }

  private final class Pipes implements McpClientTransport {
    private final PrintStream out =
        new PrintStream(Channels.newOutputStream(toServer.sink()), true, UTF_8);

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
      Thread.startVirtualThread(
          () -> {
            try (var in = new BufferedReader(Channels.newReader(toClient.source(), UTF_8))) {
              for (String line = in.readLine(); line != null; line = in.readLine()) {
                lines.add(line);
                handler
                    .apply(Mono.just(McpSchema.deserializeJsonRpcMessage(MAPPER, line)))
                    .subscribe();
              }
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      return Mono.empty();
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
      // Reactor may interrupt the thread of a handler that has failed, which would close the pipe.
      Runnable write = () -> out.println(JSON.<JsonNode>valueToTree(message));
      return Mono.fromRunnable(
          () -> CompletableFuture.runAsync(write, Thread::startVirtualThread).join());
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return MAPPER.convertValue(data, type);
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
