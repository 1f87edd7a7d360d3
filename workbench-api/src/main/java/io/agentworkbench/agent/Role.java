package io.agentworkbench.agent;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.agentworkbench.internal.json.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/**
 * A kind of worker: what it is told, what it may use, and which models play it.
 *
 * <p>Make one with its builder. Only Workbench implements this interface.
 */
@Value.Immutable
@ValueStyle
@JsonDeserialize(builder = Role.Builder.class)
public interface Role {
  /** Starts to build the role of this name. */
  static Builder named(String name) {
    return new Builder().name(name);
  }

  /** What steps and the host's configuration know it by. */
  String name();

  /** Standing instructions, sent before each step's own. */
  Optional<String> instructions();

  /** The preferred route, then its fallbacks. With none, the host's default runtime answers. */
  List<Route> routes();

  /** Commands that it may run unasked, each a prefix such as "mvn verify". */
  List<String> commands();

  /**
   * Further tools of the agent's own that it may use unasked, by Claude Code's names or the
   * runtime's own. A runtime that lacks one is refused.
   */
  List<String> tools();

  /** Like {@link #tools}, but given only where the runtime has them. */
  List<String> optionalTools();

  /**
   * The only tools that it has, if it is restricted: whole ones such as "Read", or parts such as
   * "Bash(git diff *)". This grants nothing. A runtime that cannot hold its agent to them is
   * refused.
   */
  Optional<List<String>> onlyTools();

  /** Tools or parts of tools that it never has, whatever grants them. */
  List<String> deniedTools();

  /**
   * The tools, registered with the host, that it may call. {@link #onlyTools} does not bound them.
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  List<String> hostTools();

  /** MCP servers whose tools it may use unasked, by name. Their calls are not recorded. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  Map<String, ToolServer> mcpServers();

  /** The skills that every step in this role has, besides its own. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  List<Skill> skills();

  /**
   * The most turns that its agent gets in one call. A runtime that cannot count them is refused.
   */
  @JsonInclude(JsonInclude.Include.NON_ABSENT)
  Optional<Integer> maxTurns();

  /**
   * Whether each step in this role that may write works in a {@linkplain
   * io.agentworkbench.Flow#worktree worktree} of its own, where its changes stay.
   */
  @Value.Default
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  default boolean ownWorktree() {
    return false;
  }

  /**
   * Why no agent may play it, as when its file cannot be read. A step in this role stops the run.
   */
  Optional<String> problem();

  /**
   * Whether this only adds to the host's role of that name, which may hold the restrictions. If the
   * host has none, a step in this role stops the run.
   */
  @Value.Default
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  default boolean required() {
    return false;
  }

  /**
   * Whether every step in this role is {@linkplain io.agentworkbench.AgentStep#readOnly read-only}.
   */
  @Value.Default
  default boolean readOnly() {
    return false;
  }

  /**
   * Whether its restrictions leave it this tool, in whole or in part; or, given a part, all of that
   * part.
   */
  default boolean mayUse(String tool) {
    return deniedTools().stream().noneMatch(denied -> ToolEntries.covers(denied, tool))
        && onlyTools()
            .map(
                only ->
                    only.stream()
                        .anyMatch(
                            entry ->
                                ToolEntries.covers(entry, tool) || ToolEntries.covers(tool, entry)))
            .orElse(true);
  }

  /**
   * This role, with the parts of {@code base} on which it is silent. The restrictions of both hold,
   * except that a role without {@link #onlyTools} adds what it grants to those of the base.
   */
  default Role over(Role base) {
    return named(name())
        .instructions(instructions().or(base::instructions))
        .routes(routes().isEmpty() ? base.routes() : routes())
        .commands(commands().isEmpty() ? base.commands() : commands())
        .tools(tools().isEmpty() ? base.tools() : tools())
        .optionalTools(optionalTools().isEmpty() ? base.optionalTools() : optionalTools())
        .onlyTools(base.onlyTools().map(only -> ToolEntries.only(this, only)).or(this::onlyTools))
        .deniedTools(
            Stream.concat(deniedTools().stream(), base.deniedTools().stream()).distinct().toList())
        .hostTools(hostTools().isEmpty() ? base.hostTools() : hostTools())
        .mcpServers(mcpServers().isEmpty() ? base.mcpServers() : mcpServers())
        .skills(skills().isEmpty() ? base.skills() : skills())
        .maxTurns(
            Stream.concat(maxTurns().stream(), base.maxTurns().stream()).min(Integer::compare))
        .ownWorktree(ownWorktree() || base.ownWorktree())
        .problem(problem().or(base::problem))
        .readOnly(readOnly() || base.readOnly())
        .build();
  }

  /** This role with the commands that these skills grant, and without the tools that they deny. */
  default Role with(List<Skill> inForce) {
    Builder role = named(name()).from(this);
    inForce.forEach(it -> role.addAllCommands(it.commands()).addAllDeniedTools(it.deniedTools()));
    return role.build();
  }

  /**
   * Builds a role. It has a setter named after each accessor, and for lists also {@code addRoutes},
   * {@code addTools} and so on. {@code from(role)} starts from an existing one.
   */
  final class Builder extends ImmutableRole.Builder {
    Builder() {}
  }
}
