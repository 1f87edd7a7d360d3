package io.agentworkbench.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** OpenAI's chat API on loopback. It gives the queued turns in order. */
final class MockModel implements AutoCloseable {
  /** An empty reason cuts the stream short. */
  record Turn(int status, List<String> pieces, String toolCalls, String reason) {
    static Turn says(String... pieces) {
      return new Turn(200, List.of(pieces), "", "stop");
    }

    static Turn calls(String tool, String arguments) {
      String calls =
          """
          ,"tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":"%s","arguments":%s}}]\
          """
              .formatted(tool, quote(arguments));
      return new Turn(200, List.of(), calls, "tool_calls");
    }

    static Turn fails(int status, String message) {
      return new Turn(status, List.of(message), "", "");
    }
  }

  private static final String USAGE =
      ",\"usage\":{\"prompt_tokens\":100,\"completion_tokens\":20,\"total_tokens\":120}";

  final Queue<Turn> turns = new ConcurrentLinkedQueue<>();
  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  MockModel() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  void will(Turn... next) {
    requests.clear();
    turns.clear();
    turns.addAll(List.of(next));
  }

  private void serve(HttpExchange exchange) throws IOException {
    JsonNode request = Json.read(exchange.getRequestBody());
    requests.add(request);
    Turn turn = turns.isEmpty() ? Turn.fails(400, "No turn is left.") : turns.remove();
    String text = quote(String.join("", turn.pieces));
    boolean streams = turn.status == 200 && request.path("stream").asBoolean();
    String body =
        turn.status != 200
            ? "{\"error\":{\"message\":" + text + "}}"
            : streams
                ? stream(turn, request.at("/stream_options/include_usage").asBoolean())
                : body(choice("message", text, turn.toolCalls, quote(turn.reason)), USAGE);
    exchange
        .getResponseHeaders()
        .add("Content-Type", streams ? "text/event-stream" : "application/json");
    exchange.sendResponseHeaders(turn.status, 0);
    try (exchange) {
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  private static String stream(Turn turn, boolean withUsage) {
    StringBuilder events = new StringBuilder();
    turn.pieces.forEach(
        piece -> events.append(event(choice("delta", quote(piece), "", "null"), "")));
    if (!turn.toolCalls.isEmpty()) {
      events.append(event(choice("delta", "null", turn.toolCalls, "null"), ""));
    }
    if (!turn.reason.isEmpty()) {
      events.append(event(choice("delta", "null", "", quote(turn.reason)), ""));
      events.append(withUsage ? event("", USAGE) : "").append("data: [DONE]\n\n");
    }
    return events.toString();
  }

  private static String choice(String key, String content, String toolCalls, String reason) {
    return "{\"index\":0,\"%s\":{\"role\":\"assistant\",\"content\":%s%s},\"finish_reason\":%s}"
        .formatted(key, content, toolCalls, reason);
  }

  private static String event(String choice, String usage) {
    return "data: " + body(choice, usage) + "\n\n";
  }

  private static String body(String choice, String usage) {
    return "{\"id\":\"r1\",\"created\":1,\"model\":\"mock-1\",\"choices\":[%s]%s}"
        .formatted(choice, usage);
  }

  private static String quote(String text) {
    return TextNode.valueOf(text).toString();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
