package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.spi.ToolSpec;
import io.agentworkbench.spi.ToolTurn;
import java.util.List;
import java.util.Optional;

/**
 * The part of a brief that is about Java tools.
 *
 * @param turns those of this attempt so far
 * @param made the calls with effects that came before, of which the turns do not tell
 */
public record ToolTerms(List<ToolSpec> specs, List<Turn> turns, List<ToolCall> made) {
  static final ToolTerms NONE = new ToolTerms(List.of(), List.of(), List.of());

  /** A turn, the route that it took, and the keys of the effects that it tells of. */
  public record Turn(Route route, ToolTurn content, List<String> keys) {}

  /** The turns for a call on this route, to which another route's state means nothing. */
  public List<ToolTurn> turnsFor(Route route) {
    return turns.stream()
        .map(
            turn ->
                turn.route.equals(route)
                    ? turn.content
                    : new ToolTurn(turn.content.text(), Optional.empty(), turn.content.results()))
        .toList();
  }

  /** What a record of the call must agree with. A tool's wording may change without costing one. */
  Object identity() {
    return List.of(
        specs.stream().map(ToolSpec::name).toList(),
        turns.stream().map(turn -> turn.content.results()).toList());
  }
}
