package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.spi.ToolSpec;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Serves one call's Java tools through the MCP SDK, a message to a line. */
final class ToolProtocol implements McpStatelessServerTransport {
  private static final int LONGEST_MESSAGE = 8 << 20;

  /** An amount of money must arrive as it was written. */
  private static final ObjectMapper JSON =
      Json.forLibrary().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JSON);

  private final AgentContext context;
  private final Executor threads;

  /**
   * The calls whose client has given up or gone before their result. If it asks again it has not
   * seen them end, so it gets that result and no second effect.
   */
  private final Map<ToolRequest, Exchange> abandoned = new ConcurrentHashMap<>();

  private volatile @Nullable McpStatelessServerHandler handler;
  private volatile boolean listed;

  ToolProtocol(List<ToolSpec> tools, AgentContext context, Executor threads) {
    this.context = context;
    this.threads = threads;
    McpServer.sync(this)
        .serverInfo(McpServers.HOST, "1")
        .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
        .jsonMapper(MAPPER)
        .jsonSchemaValidator(new DefaultJsonSchemaValidator(JSON))
        // The engine validates, and so records what it refuses.
        .validateToolInputs(false)
        .immediateExecution(true)
        .tools(tools.stream().map(this::specify).toList())
        .build();
  }

  boolean wasListed() {
    return listed;
  }

  /** Serves one client until its input ends. */
  void serve(InputStream in, OutputStream out) throws IOException {
    Client client = new Client(out);
    try {
      for (String line = line(in); line != null; line = line(in)) {
        if (!line.isBlank()) {
          client.receive(line);
        }
      }
    } finally {
      client.open.values().forEach(Exchange::abandon);
    }
    // A client may also end its input and then wait for the responses.
    client.open.values().forEach(exchange -> exchange.done.join());
  }

  private static @Nullable String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        return line.size() == 0 ? null : line.toString(UTF_8);
      }
      if (line.size() == LONGEST_MESSAGE) {
        throw new IOException("a message is too long");
      }
      line.write(next);
    }
    return line.toString(UTF_8);
  }

  private SyncToolSpecification specify(ToolSpec tool) {
    return new SyncToolSpecification(
        McpSchema.Tool.builder(tool.name(), Json.map(tool.schema()))
            .description(tool.description())
            .annotations(McpSchema.ToolAnnotations.builder().readOnlyHint(tool.readOnly()).build())
            .build(),
        (transport, request) -> {
          JsonNode arguments =
              request.arguments() == null ? Json.object() : Json.tree(request.arguments());
          ToolResult result =
              ((Exchange) transport.get(Exchange.KEY))
                  .call(new ToolRequest("", tool.name(), arguments));
          return CallToolResult.builder()
              .textContent(
                  Stream.concat(Stream.of(result.text()), result.remark().stream()).toList())
              .isError(result.error())
              .build();
        });
  }

  @Override
  public void setMcpHandler(McpStatelessServerHandler handler) {
    this.handler = handler;
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }

  /** One request, until its response is sent. */
  private final class Exchange {
    static final String KEY = "exchange";

    private final CompletableFuture<ToolRequest> request = new CompletableFuture<>();
    private final CompletableFuture<ToolResult> result = new CompletableFuture<>();
    private final CompletableFuture<Void> done = new CompletableFuture<>();

    private boolean answered;

    ToolResult call(ToolRequest wanted) {
      Exchange earlier = abandoned.remove(wanted);
      request.complete(wanted);
      try {
        result.complete(earlier != null ? earlier.result.join() : context.callTool(wanted));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } finally {
        result.complete(new ToolResult(wanted, "The call that had this tool has ended.", true));
      }
      return result.join();
    }

    void abandon() {
      var unused = request.thenAccept(this::keep);
    }

    private synchronized void keep(ToolRequest wanted) {
      if (!answered) {
        abandoned.put(wanted, this);
      }
    }

    synchronized void answered(boolean now) {
      answered = now;
      abandoned.values().remove(this);
    }
  }

  private final class Client {
    private final OutputStream out;
    private final ReentrantLock writing = new ReentrantLock();
    private final Map<String, Exchange> open = new ConcurrentHashMap<>();

    Client(OutputStream out) {
      this.out = out;
    }

    void receive(String line) throws IOException {
      McpSchema.JSONRPCMessage message;
      try {
        message = McpSchema.deserializeJsonRpcMessage(MAPPER, line);
      } catch (IOException | RuntimeException e) {
        send(
            "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,\"message\":\"That line is not a JSON-RPC message.\"}}");
        return;
      }
      if (message instanceof JSONRPCRequest request) {
        Exchange exchange = new Exchange();
        open.put(request.id().toString(), exchange);
        threads.execute(() -> respond(request, exchange));
      } else if (message instanceof JSONRPCNotification note
          && note.method().equals("notifications/cancelled")
          && note.params() != null) {
        Optional.ofNullable(open.remove(Json.tree(note.params()).path("requestId").asText()))
            .ifPresent(Exchange::abandon);
      }
    }

    private void respond(JSONRPCRequest request, Exchange exchange) {
      try {
        String response = JSON.writeValueAsString(handle(request, exchange));
        if (open.containsValue(exchange)) {
          exchange.answered(true);
          send(response);
        }
      } catch (IOException gone) {
        exchange.answered(false);
        exchange.abandon();
      } finally {
        open.remove(request.id().toString(), exchange);
        exchange.done.complete(null);
      }
    }

    private JSONRPCResponse handle(JSONRPCRequest request, Exchange exchange) {
      if (request.method().equals(McpSchema.METHOD_TOOLS_LIST)) {
        listed = true;
      }
      try {
        return requireNonNull(
            requireNonNull(handler)
                .handleRequest(McpTransportContext.create(Map.of(Exchange.KEY, exchange)), request)
                .block());
      } catch (RuntimeException e) {
        int code =
            e instanceof McpError known
                ? known.getJsonRpcError().code()
                : McpSchema.ErrorCodes.INVALID_PARAMS;
        return JSONRPCResponse.error(
            request.id(), new JSONRPCResponse.JSONRPCError(code, String.valueOf(e.getMessage())));
      }
    }

    private void send(String json) throws IOException {
      writing.lock();
      try {
        out.write((json + "\n").getBytes(UTF_8));
      } finally {
        writing.unlock();
      }
    }
  }
}
