package io.agentworkbench.cli.internal;

import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Stands in for a runtime that lacks settings, so that only a run that calls it is troubled. */
record MisconfiguredRuntime(String name, String problem) implements AgentRuntime {
  /** All of them, so that a step hears the real problem and not of a missing capability. */
  @Override
  public Set<Capability> capabilities() {
    return EnumSet.allOf(Capability.class);
  }

  @Override
  public AgentResult call(AgentRequest request, AgentContext context) {
    throw new AgentException(AgentException.Kind.FATAL, problem);
  }

  @Override
  public List<String> diagnose() {
    return List.of(problem);
  }
}
