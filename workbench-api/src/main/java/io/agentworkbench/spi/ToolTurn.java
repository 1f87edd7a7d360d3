package io.agentworkbench.spi;

import java.util.List;
import java.util.Optional;

/**
 * An earlier turn of a request, in which the model asked for tools.
 *
 * @param text what it said besides
 * @param state that turn's {@link AgentResult#turnState} or else its session, if it took this route
 */
public record ToolTurn(String text, Optional<String> state, List<ToolResult> results) {
  /** Copies the list. */
  public ToolTurn {
    results = List.copyOf(results);
  }
}
