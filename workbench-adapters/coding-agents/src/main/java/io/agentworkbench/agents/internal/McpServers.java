package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.agentworkbench.agent.ToolServer;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.ToolSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The MCP servers of one call, in each program's own terms: its role's, and the one that has its
 * Java tools. No secret goes into a file or onto a command line.
 */
final class McpServers implements AutoCloseable {
  /** The server of the Java tools. */
  static final String HOST = "host";

  /** The engine times Java tools, and a program's usual minute would cut them off. */
  private static final Duration PATIENCE = Duration.ofDays(1);

  /** For a server to start, on a machine that is busy. */
  private static final Duration TIME_TO_START = Duration.ofMinutes(1);

  private final Map<String, ToolServer> servers;
  private final Map<String, String> values = new TreeMap<>();
  private final List<ToolSpec> tools;
  private final @Nullable ToolEndpoint endpoint;

  /** {@code own} are the program's variables, which go before this process's. */
  McpServers(AgentRequest request, AgentContext context, Map<String, String> own, Faults faults)
      throws IOException {
    servers = new TreeMap<>(request.mcpServers());
    tools = request.hostTools();
    servers.forEach(
        (name, server) -> {
          if (name.equals(HOST) || !name.matches("[A-Za-z0-9]+(_[A-Za-z0-9]+)*")) {
            throw faults.failure(
                Kind.FATAL,
                "cannot have an MCP server named '%s': use letters, digits and single underscores, and not '%s'."
                    .formatted(name, HOST));
          }
          for (String variable :
              Iterables.concat(server.variables(), server.tokenVariable().stream().toList())) {
            values.put(
                variable,
                Optional.ofNullable(own.getOrDefault(variable, System.getenv(variable)))
                    .orElseThrow(
                        () ->
                            faults.failure(
                                Kind.FATAL,
                                "needs the variable %s for the MCP server '%s': set it."
                                    .formatted(variable, name))));
          }
        });
    endpoint = tools.isEmpty() ? null : new ToolEndpoint(tools, context);
    if (endpoint != null) {
      servers.put(
          HOST,
          new ToolServer(
              endpoint.command(),
              List.of(ToolBridge.KEY_VARIABLE),
              Optional.empty(),
              Optional.empty()));
      values.put(ToolBridge.KEY_VARIABLE, endpoint.key());
    }
  }

  /** The request with these servers' tools granted, however its role is restricted. */
  AgentRequest granted(AgentRequest request) {
    List<String> entries = servers.keySet().stream().map(name -> "mcp__" + name + "__*").toList();
    return entries.isEmpty()
        ? request
        : AgentRequest.builder()
            .from(request)
            .addAllTools(entries)
            .onlyTools(
                request
                    .onlyTools()
                    .map(only -> Stream.concat(only.stream(), entries.stream()).toList()))
            .build();
  }

  /** The variables that the servers need, which are all secret. */
  Map<String, String> variables() {
    return values;
  }

  /** A program goes on without a server that does not start, and its agent makes up the rest. */
  boolean toolsWereMissed() {
    return endpoint != null && !endpoint.wasListed();
  }

  /** For a program that hands these variables on to its servers. */
  ProcessBuilder give(ProcessBuilder process) {
    process.environment().putAll(values);
    return process;
  }

  List<String> forClaudeCode() {
    ObjectNode all = common(variable -> "${" + variable + "}");
    all.forEach(
        server ->
            ((ObjectNode) server).put("alwaysLoad", true).put("timeout", PATIENCE.toMillis()));
    return all.isEmpty()
        ? List.of()
        : List.of("--mcp-config=" + ProgramJson.ascii(Json.object().set("mcpServers", all)));
  }

  ObjectNode forPi() {
    ObjectNode all = common(variable -> "${" + variable + "}");
    all.forEach(
        server ->
            ((ObjectNode) server).put("exposure", "direct").put("timeout", PATIENCE.toSeconds()));
    return all;
  }

  /** The Java tools as Pi names them. */
  Stream<String> namesInPi() {
    return tools.stream().map(tool -> "mcp__" + HOST + "__" + tool.name().replace('-', '_'));
  }

  ObjectNode forExec() {
    return common(this::value);
  }

  List<String> forCodex() {
    List<String> options = new ArrayList<>();
    servers.forEach(
        (name, server) -> {
          ObjectNode table =
              Json.object()
                  .put("required", true)
                  .put("default_tools_approval_mode", "approve")
                  .put("startup_timeout_sec", TIME_TO_START.toSeconds())
                  .put("tool_timeout_sec", PATIENCE.toSeconds());
          if (server.url().isPresent()) {
            table.put("url", server.url().get());
            server
                .tokenVariable()
                .ifPresent(variable -> table.put("bearer_token_env_var", variable));
          } else {
            command(server, table).set("env_vars", Json.tree(server.variables()));
          }
          // These values are spelled alike in JSON and TOML.
          table
              .properties()
              .forEach(
                  entry ->
                      Collections.addAll(
                          options,
                          "-c",
                          "mcp_servers." + name + "." + entry.getKey() + "=" + entry.getValue()));
        });
    return options;
  }

  ArrayNode forAcp(JsonNode abilities, Faults faults) {
    ArrayNode all = Json.object().arrayNode();
    common(this::value)
        .properties()
        .forEach(
            entry -> {
              ObjectNode server = ((ObjectNode) entry.getValue()).put("name", entry.getKey());
              boolean remote = server.has("url");
              if (remote && !abilities.at("/mcpCapabilities/http").asBoolean()) {
                throw faults.failure(
                    Kind.FATAL,
                    "cannot connect to the MCP server '"
                        + entry.getKey()
                        + "' by HTTP: give it as a command.");
              }
              String pairs = remote ? "headers" : "env";
              JsonNode given = server.path(pairs);
              ArrayNode list = server.putArray(pairs);
              given
                  .properties()
                  .forEach(
                      pair ->
                          list.addObject()
                              .put("name", pair.getKey())
                              .set("value", pair.getValue()));
              all.add(remote ? server : server.without("type"));
            });
    return all;
  }

  /**
   * Whether an ACP agent asks to call a tool of the request's servers. The protocol has no field
   * for that: Gemini CLI adds one, and others put the tool's whole name in the title.
   */
  static boolean serve(AgentRequest request, JsonNode call) {
    JsonNode named = call.at("/_meta/gemini-cli/mcp/server_name");
    return Stream.concat(
            request.mcpServers().keySet().stream(),
            request.hostTools().stream().limit(1).map(any -> HOST))
        .anyMatch(
            name ->
                named.isTextual()
                    ? named.asText().equals(name)
                    : call.path("title").asText().matches("mcp__" + name + "__[\\w-]+"));
  }

  @Override
  public void close() throws IOException {
    if (endpoint != null) {
      endpoint.close();
    }
  }

  /** The form that most clients share. */
  private ObjectNode common(UnaryOperator<String> variable) {
    ObjectNode all = Json.object();
    servers.forEach(
        (name, server) -> {
          ObjectNode entry = all.putObject(name);
          if (server.url().isPresent()) {
            entry.put("type", "http").put("url", server.url().get());
            server
                .tokenVariable()
                .ifPresent(
                    token ->
                        entry
                            .putObject("headers")
                            .put("Authorization", "Bearer " + variable.apply(token)));
          } else {
            ObjectNode environment = command(server, entry.put("type", "stdio")).putObject("env");
            server.variables().forEach(each -> environment.put(each, variable.apply(each)));
          }
        });
    return all;
  }

  private String value(String variable) {
    return values.getOrDefault(variable, "");
  }

  private static ObjectNode command(ToolServer server, ObjectNode entry) {
    return entry
        .put("command", server.command().getFirst())
        .set("args", Json.tree(server.command().subList(1, server.command().size())));
  }
}
