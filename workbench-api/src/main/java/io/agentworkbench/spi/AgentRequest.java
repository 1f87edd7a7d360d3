package io.agentworkbench.spi;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agent.ToolServer;
import io.agentworkbench.internal.json.ValueStyle;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * Everything that an agent is given for one call.
 *
 * <p>Make one with its builder. Only Workbench implements this interface.
 */
@Value.Immutable
@ValueStyle
public interface AgentRequest {
  /** For testing a runtime, or for one that hands a changed request on to another. */
  static Builder builder() {
    return new Builder();
  }

  /** The complete text to send: role, instructions, labelled data and any feedback. */
  String prompt();

  /** The labelled data that is already in the prompt, for tests and for fakes to read. */
  Map<String, JsonNode> data();

  /**
   * The part of the prompt that holds people's notes. An {@link #unfinishedSession} may lack them,
   * so send them there too.
   */
  Optional<String> notes();

  /** The step's path. */
  String step();

  /** The name of the step's role, whose instructions are already in the prompt. */
  Optional<String> role();

  /**
   * The role's instructions, with which the prompt begins. A runtime that has a system message
   * moves them there.
   */
  Optional<String> instructions();

  /** The model that the route asks for; empty for the runtime's default. */
  Optional<String> model();

  /** The reasoning effort that the route asks for, such as "high". */
  Optional<String> thinking();

  /** The JSON Schema of the answer, whose root may be of any type; empty when text is wanted. */
  Optional<JsonNode> schema();

  /** The folder to work in. */
  Path workspace();

  /** Whether the agent must leave every file as it is. */
  @Value.Default
  default boolean readOnly() {
    return false;
  }

  /** Commands that the agent may run unasked, each a prefix such as "mvn verify". */
  List<String> commands();

  /** Further tools that it may use unasked; see {@link io.agentworkbench.agent.Role#tools}. */
  List<String> tools();

  /** The only tools that it may have, if its role is restricted. */
  Optional<List<String>> onlyTools();

  /** The tools, or parts of tools, that it must not have. */
  List<String> deniedTools();

  /**
   * The Java tools that it may call. A runtime that asks a model turn by turn returns the model's
   * {@linkplain AgentResult#toolRequests requests}, and is called again. One whose agent runs on by
   * itself passes each to {@link AgentContext#callTool}.
   */
  List<ToolSpec> hostTools();

  /** The turns that followed the prompt so far. The model must be shown their results. */
  List<ToolTurn> turns();

  /** The most turns that it may take, if its role sets any; see {@link Capability#TURN_LIMIT}. */
  Optional<Integer> maxTurns();

  /** The MCP servers of its role. */
  Map<String, ToolServer> mcpServers();

  /** The session to continue, as an earlier result of this runtime gave it. */
  Optional<String> session();

  /**
   * The session in which this very request was cut short, as {@link AgentException#session} or
   * {@link AgentContext#reached} gave it. The runtime should go on there, and start from the prompt
   * only if that session is lost.
   */
  Optional<String> unfinishedSession();

  /** Image files to show to the model, if the runtime has {@link Capability#IMAGES}. */
  List<Path> images();

  /** Skills for the runtime to invoke: those for which {@link AgentRuntime#canInvoke} held. */
  List<Skill> skills();

  /**
   * What the program's own sandbox is to hold its agent to. Present if the run wants a sandbox, the
   * engine has none here, and the runtime {@linkplain AgentRuntime#hasOwnSandbox has one}.
   */
  Optional<Bounds> ownSandbox();

  /** The same for every delivery of this call. */
  String idempotencyKey();

  /** Whether an earlier delivery was interrupted, and may have done part of the work. */
  @Value.Default
  default boolean redelivery() {
    return false;
  }

  /** Whether it goes to a critic, who judges the step's answer. */
  @Value.Default
  default boolean forCritic() {
    return false;
  }

  /**
   * Builds a request. It has a setter named after each accessor; the prompt, step, workspace and
   * idempotency key are required. {@code from(request)} starts from an existing one.
   */
  final class Builder extends ImmutableAgentRequest.Builder {
    Builder() {}
  }
}
