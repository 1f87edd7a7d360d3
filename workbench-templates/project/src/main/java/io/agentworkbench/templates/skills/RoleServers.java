package io.agentworkbench.templates.skills;

import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.ToolServer;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code mcpServers} of a role file, as Claude Code writes them. */
final class RoleServers {
  private RoleServers() {}

  static void give(YamlNode servers, Role.Builder role) {
    for (YamlNode entry : servers.oneOrMany()) {
      if (entry.isScalar()) {
        // The agent's program has this one configured, or the call is refused.
        Stream.of(entry.text().orElseThrow().split("\\h*,\\h*"))
            .forEach(name -> role.addTools("mcp__" + name));
      } else {
        entry
            .entries()
            .forEach((name, server) -> read(server).ifPresent(it -> role.putMcpServers(name, it)));
      }
    }
  }

  /** A role may be recorded, so a secret can only be named. */
  private static Optional<ToolServer> read(YamlNode server) {
    server.allowKeys("type", "command", "args", "env", "url", "headers");
    server.get("type").oneOf(List.of("stdio", "http"));
    Map<String, YamlNode> variables = server.get("env").entries();
    variables.forEach(
        (name, value) -> {
          if (!value.texts().equals(List.of("${" + name + "}"))) {
            value.problem(
                "a server gets only variables of the host. Write '${" + name + "}', and set that.");
          }
        });
    YamlNode header = server.get("headers").allowKeys("Authorization").get("Authorization");
    Optional<String> token =
        header.text().map(it -> it.replaceFirst("^Bearer \\$\\{(\\w+)\\}$", "$1"));
    if (token.isPresent() && token.equals(header.text())) {
      header.problem(
          "a token comes from a variable of the host. Write 'Bearer ${NAME}', and set that.");
      return Optional.empty();
    }
    List<String> command =
        Stream.of("command", "args").flatMap(key -> server.get(key).texts().stream()).toList();
    Optional<String> url = server.get("url").text();
    if (Stream.concat(command.stream(), url.stream()).anyMatch(it -> it.contains("${"))) {
      server.problem(
          "variables are filled in only under 'env' and 'headers'. Write the value out.");
    }
    try {
      return Optional.of(new ToolServer(command, List.copyOf(variables.keySet()), url, token));
    } catch (IllegalArgumentException wrong) {
      server.problem(String.valueOf(wrong.getMessage()));
      return Optional.empty();
    }
  }
}
