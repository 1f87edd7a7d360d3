package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.agent.Role;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentRuntime;
import java.util.List;

/** What an agent is given. A restriction of its role comes before any grant. */
final class Grants {
  private Grants() {}

  /** The role without the grants that its restrictions void. */
  static Role of(Role role) {
    return role.onlyTools().isEmpty() && role.deniedTools().isEmpty()
        ? role
        : Role.named(role.name())
            .from(role)
            .tools(role.tools().stream().filter(role::mayUse).toList())
            .optionalTools(role.optionalTools().stream().filter(role::mayUse).toList())
            .commands(role.mayUse("Bash") ? role.commands() : List.of())
            .build();
  }

  /**
   * Adds a role's tools and commands to a request, with those commands of the step that it leaves.
   */
  static void give(
      Role played, List<String> stepCommands, AgentRuntime runtime, AgentRequest.Builder request) {
    Role role = of(played);
    request
        .addAllCommands(role.commands())
        .addAllTools(role.tools())
        .onlyTools(role.onlyTools())
        .deniedTools(role.deniedTools())
        .maxTurns(role.maxTurns())
        .mcpServers(role.mcpServers());
    role.optionalTools().stream()
        .filter(
            tool ->
                runtime
                    .refusal(Role.named(role.name()).from(role).addTools(tool).build())
                    .isEmpty())
        .forEach(request::addTools);
    if (role.mayUse("Bash(*)")) {
      request.addAllCommands(stepCommands);
    }
  }
}
