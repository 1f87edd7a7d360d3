package io.agentworkbench.agent;

import io.agentworkbench.internal.process.Detached;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An MCP server, which an agent's program starts or connects to. Secrets are named and never given,
 * since a role may be recorded.
 *
 * @param command the program and its arguments, for a server on its standard streams
 * @param variables the host's environment variables that the command gets
 * @param url the address, for a server that speaks streamable HTTP
 * @param tokenVariable the host's environment variable that holds the bearer token for that address
 */
public record ToolServer(
    List<String> command,
    List<String> variables,
    Optional<String> url,
    Optional<String> tokenVariable) {
  /** Refuses anything but a command or an address, each with its own settings. */
  public ToolServer {
    command = List.copyOf(command);
    variables = List.copyOf(variables);
    if (url.isPresent()
        ? !command.isEmpty() || !variables.isEmpty()
        : command.isEmpty() || tokenVariable.isPresent()) {
      throw new IllegalArgumentException(
          "An MCP server has either a command, with any variables, or a url, with any token variable.");
    }
    if (url.filter(address -> !address.matches("https?://\\S+")).isPresent()) {
      throw new IllegalArgumentException(
          "The url of an MCP server starts with http:// or https://, unlike '" + url.get() + "'.");
    }
    for (String name : Stream.concat(variables.stream(), tokenVariable.stream()).toList()) {
      if (!name.matches("[A-Za-z_]\\w*")) {
        throw new IllegalArgumentException(
            "An MCP server takes the names of environment variables, and no values.");
      }
      if (Detached.WITHHELD.contains(name)) {
        throw new IllegalArgumentException(
            "No MCP server gets " + name + ", which is Workbench's own. Use another variable.");
      }
    }
  }

  /** A server that this command starts. */
  public static ToolServer command(String... command) {
    return new ToolServer(List.of(command), List.of(), Optional.empty(), Optional.empty());
  }

  /** A server at this address. */
  public static ToolServer at(String url) {
    return new ToolServer(List.of(), List.of(), Optional.of(url), Optional.empty());
  }

  /** A copy with these {@link #variables}. */
  public ToolServer withVariables(String... names) {
    return new ToolServer(command, List.of(names), url, tokenVariable);
  }

  /** A copy with this {@link #tokenVariable}. */
  public ToolServer withTokenVariable(String name) {
    return new ToolServer(command, variables, url, Optional.of(name));
  }
}
