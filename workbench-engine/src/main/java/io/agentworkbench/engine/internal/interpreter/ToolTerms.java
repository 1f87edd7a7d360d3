package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.ToolSpec;
import io.agentworkbench.spi.ToolTurn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The part of a brief that is about Java tools.
 *
 * @param turns those of this attempt so far
 * @param made the calls with effects that came before, of which the turns do not tell
 * @param forSkills the tools among them that only stand in for a runtime's own skills
 */
public record ToolTerms(
    List<ToolSpec> specs,
    List<Turn> turns,
    List<ToolCall> made,
    @JsonProperty(defaultValue = "[]") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> forSkills) {
  static final ToolTerms NONE = new ToolTerms(List.of(), List.of(), List.of(), List.of());

  public ToolTerms {
    forSkills = Objects.requireNonNullElse(forSkills, List.of());
  }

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

  /** The tools that the step cannot do without. */
  List<ToolSpec> needed() {
    return forSkills.isEmpty()
        ? specs
        : specs.stream().filter(spec -> !forSkills.contains(spec.name())).toList();
  }

  /** The terms for a runtime that can do these things. */
  ToolTerms on(Set<Capability> runtime) {
    return runtime.contains(Capability.TOOLS) && !runtime.contains(Capability.SKILLS)
        ? this
        : new ToolTerms(needed(), turns, made, List.of());
  }

  /** What a record of the call must agree with. A tool's wording may change without costing one. */
  Object identity() {
    return List.of(
        needed().stream().map(ToolSpec::name).toList(),
        turns.stream().map(turn -> turn.content.results()).toList());
  }
}
