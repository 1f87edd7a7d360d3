package io.agentworkbench.mcp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.MoreExecutors;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * The stdio transport, a message to a line. The SDK's own does not tell when its input has ended,
 * which is when runs must be suspended, and drops the responses that are then under way.
 */
final class LineTransport implements McpServerTransportProvider {
  private static final Logger LOG = LoggerFactory.getLogger(LineTransport.class);
  private static final String PARSE_ERROR =
      """
      {"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"That line is not a JSON-RPC message."}}""";
  private static final long DRAIN_SECONDS = 10;

  private final OutputStream out;

  // Never the sender's own thread: the engine interrupts one that asks, which closes some streams.
  private final Executor writer = MoreExecutors.newSequentialExecutor(Thread::startVirtualThread);

  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Queue<CompletableFuture<?>> handling = new ConcurrentLinkedQueue<>();
  private final Map<Object, Object> requestIds = new MapMaker().weakKeys().makeMap();
  private volatile @Nullable McpServerSession session;
  private volatile boolean greeted;

  LineTransport(OutputStream out) {
    this.out = out;
  }

  /** Completes once the client has gone, or serving was interrupted. */
  CompletableFuture<Void> ended() {
    return ended;
  }

  /** Hands messages to the server until the end, and lets the last of them be answered. */
  void serve(InputStream in) throws InterruptedException {
    // A read from standard input ignores interrupts, so it cannot be left to the caller's thread.
    Thread reader = Thread.ofPlatform().daemon().name("workbench-mcp").start(() -> read(in));
    try {
      ended.get();
      CompletableFuture.allOf(handling.toArray(CompletableFuture<?>[]::new))
          .get(DRAIN_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.debug("A request was left unanswered.", e);
    } finally {
      ended.complete(null);
      reader.interrupt();
    }
  }

  /** Tells the client that the request with these very parameters needs no response any more. */
  void withdraw(Object parameters) {
    Object id = requestIds.remove(parameters);
    if (id != null && !ended.isDone()) {
      var unused =
          write(new JSONRPCNotification("notifications/cancelled", Map.of("requestId", id)));
    }
  }

  private void read(InputStream in) {
    try {
      new BufferedReader(new InputStreamReader(in, UTF_8))
          .lines()
          .takeWhile(line -> !ended.isDone())
          .filter(line -> !line.isBlank())
          .forEach(this::receive);
    } catch (UncheckedIOException e) {
      LOG.debug("The client's stream broke.", e);
    } finally {
      ended.complete(null);
    }
  }

  private void receive(String line) {
    JSONRPCMessage message;
    try {
      message = McpSchema.deserializeJsonRpcMessage(McpJson.MAPPER, line);
    } catch (IOException | RuntimeException e) {
      writeLine(PARSE_ERROR).join();
      return;
    }
    if (!greeted && message instanceof JSONRPCRequest request) {
      greeted = request.method().equals(McpSchema.METHOD_INITIALIZE);
      if (!greeted) {
        write(beforeHandshake(request)).join();
        return;
      }
    }
    handling.removeIf(CompletableFuture::isDone);
    handling.add(requireNonNull(session).handle(message).toFuture());
  }

  /**
   * The SDK would hold such a request for ever. A client of revision 2026-07-28, which has no
   * handshake, falls back to one on any error that is not of that revision's own.
   */
  private static McpSchema.JSONRPCResponse beforeHandshake(JSONRPCRequest request) {
    if (request.method().equals(McpSchema.METHOD_PING)) {
      return McpSchema.JSONRPCResponse.result(request.id(), Map.of());
    }
    return McpSchema.JSONRPCResponse.error(
        request.id(),
        new McpSchema.JSONRPCResponse.JSONRPCError(
            request.method().equals("server/discover")
                ? McpSchema.ErrorCodes.METHOD_NOT_FOUND
                : McpSchema.ErrorCodes.INVALID_REQUEST,
            "Send `initialize` first. This server speaks the protocol's revisions up to "
                + ProtocolVersions.MCP_2025_11_25
                + ", which begin with that handshake."));
  }

  private CompletableFuture<Void> write(JSONRPCMessage message) {
    if (message instanceof JSONRPCRequest request && request.params() != null) {
      requestIds.put(request.params(), request.id());
    }
    return writeLine(McpJson.JSON.valueToTree(message).toString());
  }

  private CompletableFuture<Void> writeLine(String json) {
    return CompletableFuture.runAsync(() -> print(json), writer);
  }

  private void print(String json) {
    try {
      out.write((json + "\n").getBytes(UTF_8));
      out.flush();
      if (out instanceof PrintStream quiet && quiet.checkError()) {
        ended.complete(null);
      }
    } catch (IOException e) {
      ended.complete(null);
    }
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory factory) {
    session =
        factory.create(
            new McpServerTransport() {
              @Override
              public Mono<Void> sendMessage(JSONRPCMessage message) {
                return Mono.fromFuture(() -> write(message));
              }

              @Override
              public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
                return McpJson.MAPPER.convertValue(data, type);
              }

              @Override
              public Mono<Void> closeGracefully() {
                return LineTransport.this.closeGracefully();
              }
            });
  }

  @Override
  public Mono<Void> notifyClients(String method, Object parameters) {
    return requireNonNull(session).sendNotification(method, parameters);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.fromRunnable(() -> ended.complete(null));
  }
}
