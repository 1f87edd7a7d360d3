package io.agentworkbench.langchain4j.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;

/** A streamed response in the form of the API that was asked. It counts as {@link MockApi} does. */
final class MockStream {
  private final HttpExchange exchange;
  private final String path;

  MockStream(HttpExchange exchange) throws IOException {
    this.exchange = exchange;
    path = exchange.getRequestURI().getPath();
    exchange
        .getResponseHeaders()
        .add(
            "Content-Type",
            path.equals("/api/chat") ? "application/x-ndjson" : "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    if (path.equals("/v1/messages")) {
      event(
          "message_start",
          "'message': {'model': 'm1-served', 'usage': {'input_tokens': 100, 'cache_read_input_tokens': 30, 'output_tokens': 1}}");
      event("content_block_start", "'index': 0, 'content_block': {'type': 'text', 'text': ''}");
    }
  }

  MockStream say(String piece) throws IOException {
    TextNode text = TextNode.valueOf(piece);
    return switch (path) {
      case "/v1/messages" ->
          event(
              "content_block_delta",
              "'index': 0, 'delta': {'type': 'text_delta', 'text': " + text + "}");
      case "/api/chat" ->
          raw("{'message': {'role': 'assistant', 'content': " + text + "}, 'done': false}\n");
      default ->
          raw(
              "data: {'model': 'm1-served', 'choices': [{'delta': {'content': "
                  + text
                  + "}}]}\n\n");
    };
  }

  void finish() throws IOException {
    switch (path) {
      case "/v1/messages" ->
          event("content_block_stop", "'index': 0")
              .event(
                  "message_delta",
                  "'delta': {'stop_reason': 'end_turn'}, 'usage': {'output_tokens': 20}")
              .event("message_stop", "'index': 0");
      case "/api/chat" ->
          raw("{'model': 'm1-served', 'message': {'role': 'assistant', 'content': ''}, 'done': true,")
              .raw(" 'done_reason': 'stop', 'prompt_eval_count': 130, 'eval_count': 20}\n");
      default ->
          raw("data: {'choices': [{'delta': {}, 'finish_reason': 'stop'}]}\n\n")
              .raw("data: {'choices': [], 'usage': {'prompt_tokens': 130, 'completion_tokens': 20,")
              .raw(" 'prompt_tokens_details': {'cached_tokens': 30}}}\n\ndata: [DONE]\n\n");
    }
    close();
  }

  /** Ends it with a call of a tool. */
  void callTool(String name, String arguments) throws IOException {
    TextNode text = TextNode.valueOf(arguments);
    switch (path) {
      case "/v1/messages" ->
          event("content_block_stop", "'index': 0")
              .event(
                  "content_block_start",
                  "'index': 1, 'content_block': {'type': 'tool_use', 'id': 't1', 'name': '"
                      + name
                      + "', 'input': {}}")
              .event(
                  "content_block_delta",
                  "'index': 1, 'delta': {'type': 'input_json_delta', 'partial_json': " + text + "}")
              .event("content_block_stop", "'index': 1")
              .event(
                  "message_delta",
                  "'delta': {'stop_reason': 'tool_use'}, 'usage': {'output_tokens': 20}")
              .event("message_stop", "'index': 0")
              .close();
      case "/api/chat" ->
          raw("{'message': {'role': 'assistant', 'content': '', 'tool_calls': [{'function': {'name': '"
                  + name
                  + "', 'arguments': "
                  + arguments
                  + "}}]}, 'done': false}\n")
              .finish();
      default ->
          raw("data: {'choices': [{'delta': {'tool_calls': [{'index': 0, 'id': 't1', 'function': {'name': '"
                  + name
                  + "', 'arguments': "
                  + text
                  + "}}]}}]}\n\n")
              .finish();
    }
  }

  void close() {
    exchange.close();
  }

  MockStream event(String type, String members) throws IOException {
    return raw("event: " + type + "\ndata: {'type': '" + type + "', " + members + "}\n\n");
  }

  MockStream raw(String text) throws IOException {
    exchange.getResponseBody().write(text.replace('\'', '"').getBytes(UTF_8));
    exchange.getResponseBody().flush();
    return this;
  }
}
