package io.agentworkbench.langchain4j.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.spi.AgentRuntime;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** The three APIs on a loopback port. Each answer counts 130 tokens in and 20 out. */
final class MockApi implements AutoCloseable {
  private static final Map<String, String> ANSWERS =
      Map.of(
          "/v1/messages",
          """
          {"model": "%s-served", "content": [{"type": "text", "text": %s}], "stop_reason": "%s",
           "usage": {"input_tokens": 100, "cache_read_input_tokens": 30, "output_tokens": 20}}
          """,
          "/chat/completions",
          """
          {"model": "%s-served", "choices": [{"message": {"content": %s}, "finish_reason": "%s"}],
           "usage": {"prompt_tokens": 130, "completion_tokens": 20,
                     "prompt_tokens_details": {"cached_tokens": 30}}}
          """,
          "/api/chat",
          """
          {"model": "%s-served", "message": {"role": "assistant", "content": %s}, "done": true,
           "done_reason": "%s", "prompt_eval_count": 130, "eval_count": 20}
          """);

  record Request(JsonNode body, String headers) {}

  private record Response(int status, String body) {}

  /** Takes the place of the server's own answer to one request. */
  final Queue<com.sun.net.httpserver.HttpHandler> handlers = new ConcurrentLinkedQueue<>();

  final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<Response> scripted = new ConcurrentLinkedQueue<>();
  private final HttpServer server;
  volatile String text = "Done.";
  volatile boolean cutShort;
  volatile boolean silent;
  volatile String retryAfter = "";

  MockApi() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://localhost:" + server.getAddress().getPort();
  }

  /** A runtime for this server that sees none of this machine's variables. */
  AgentRuntime runtime(ModelApi api) {
    return api.create(
        Map.of("baseUrl", url(), "model", "m1", "apiKey", "sk-0123456789"), variable -> null);
  }

  /** Gives this response to the next request only. */
  void respond(int status, String body) {
    scripted.add(new Response(status, body));
  }

  JsonNode lastBody() {
    return requests.getLast().body();
  }

  private void serve(HttpExchange exchange) throws IOException {
    JsonNode body = new ObjectMapper().readTree(exchange.getRequestBody());
    requests.add(new Request(body, exchange.getRequestHeaders().entrySet().toString()));
    if (silent) {
      return;
    }
    if (!handlers.isEmpty()) {
      handlers.remove().handle(exchange);
      return;
    }
    String path = exchange.getRequestURI().getPath();
    List<String> reasons =
        path.endsWith("messages") ? List.of("end_turn", "max_tokens") : List.of("stop", "length");
    Response response = scripted.poll();
    if (response == null) {
      String model = body.path("model").asText();
      String reason = reasons.get(cutShort ? 1 : 0);
      response =
          new Response(200, ANSWERS.get(path).formatted(model, TextNode.valueOf(text), reason));
    }
    byte[] bytes = response.body().getBytes(UTF_8);
    exchange.getResponseHeaders().add("Retry-After", retryAfter);
    exchange.sendResponseHeaders(response.status(), bytes.length);
    try (exchange) {
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
