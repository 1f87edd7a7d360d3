package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.Action;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.spi.ActionRunner;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.ArtifactStore;
import io.agentworkbench.spi.CommandRunner;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.ToolPolicy;
import java.util.Map;
import java.util.Optional;

/** What the host has plugged in to do the work. */
public record Services(
    Map<String, AgentRuntime> runtimes,
    Map<String, Action<?, ?>> tools,
    ToolPolicy toolPolicy,
    CommandRunner commands,
    Sandboxing sandboxing,
    ActionRunner actions,
    ArtifactStore artifacts,
    RunClock clock,
    Prices prices,
    Roster roster) {

  /** Why the runtime of this route cannot play the role, if it is here to ask and cannot. */
  public Optional<String> refusal(Route route, Role role) {
    return route
        .runtime()
        .map(runtimes::get)
        .flatMap(runtime -> runtime.refusal(Grants.of(role)))
        .map(
            why ->
                "the runtime '%s' %s, as the role '%s' asks. Route the role to another runtime, or change its tools."
                    .formatted(route.runtime().orElseThrow(), why, role.name()));
  }
}
