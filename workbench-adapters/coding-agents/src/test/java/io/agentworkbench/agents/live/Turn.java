package io.agentworkbench.agents.live;

import io.agentworkbench.Shape;
import java.util.Map;

/** One response of the mock model. The general ones are put into each program's own tools. */
public record Turn(Map<String, ?> fields) {
  /** Ends the call with this text. */
  public static Turn say(String text) {
    return new Turn(Map.of("text", text));
  }

  /** Ends the call with a typed answer: a record, a list, a map or a JsonNode. */
  public static Turn answer(Object value) {
    return new Turn(Map.of("answer", Shape.toJson(value)));
  }

  /** Writes a file, whose path may be relative to the workspace. */
  public static Turn write(String path, String content) {
    return new Turn(Map.of("write", path, "content", content));
  }

  /** Runs a shell command. */
  public static Turn run(String command) {
    return new Turn(Map.of("run", command));
  }

  /** Calls a tool by the program's own name for it. */
  public static Turn tool(String name, Map<String, ?> arguments) {
    return new Turn(Map.of("tool", name, "args", arguments));
  }

  /** Calls a tool of an MCP server, by whichever name the program has offered it. */
  public static Turn mcp(String server, String name, Map<String, ?> arguments) {
    return new Turn(Map.of("server", server, "tool", name, "args", arguments));
  }

  /** Fails with an HTTP status. */
  public static Turn status(int status) {
    return new Turn(Map.of("status", status));
  }

  /** Fails with an HTTP status, these headers, and these members in the error. */
  public static Turn status(int status, Map<String, String> headers, Map<String, ?> error) {
    return new Turn(Map.of("status", status, "headers", headers, "error", error));
  }

  /** Never responds. */
  public static Turn hang() {
    return new Turn(Map.of("hang", true));
  }
}
