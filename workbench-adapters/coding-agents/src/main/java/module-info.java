import io.agentworkbench.agents.internal.Providers;
import io.agentworkbench.spi.AgentRuntime;

/** Runtimes that drive coding-agent programs. */
module io.agentworkbench.agents {
  requires transitive io.agentworkbench.api;
  requires com.google.common;
  requires io.modelcontextprotocol.sdk.mcp.core;
  requires io.modelcontextprotocol.sdk.mcp.json.jackson2;
  requires org.reactivestreams;
  requires reactor.core;

  exports io.agentworkbench.agents;

  provides AgentRuntime.Provider with
      Providers.ForClaudeCode,
      Providers.ForPi,
      Providers.ForCodex,
      Providers.ForAcp,
      Providers.ForHerdr,
      Providers.ForExec;
}
