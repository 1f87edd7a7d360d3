package io.agentworkbench.agents.internal;

import java.util.List;
import java.util.Optional;

/** What the user has set for one runtime. */
public record Setup(
    String name,
    List<String> program,
    List<String> arguments,
    Optional<String> model,
    Optional<String> family,
    Environment environment,
    boolean restrictsTools,
    boolean callsTools) {
  public Setup {
    program = List.copyOf(program);
    arguments = List.copyOf(arguments);
  }
}
