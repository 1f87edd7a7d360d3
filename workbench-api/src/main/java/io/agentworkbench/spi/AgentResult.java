package io.agentworkbench.spi;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.ValueStyle;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * What an agent answered. The engine validates it, whatever the runtime has done.
 *
 * <p>Make one with its builder. Only Workbench implements this interface.
 */
@Value.Immutable
@ValueStyle
public interface AgentResult {
  /** Starts a result. Every part is optional. */
  static Builder builder() {
    return new Builder();
  }

  /** An answer of which nothing is known but its text. */
  static AgentResult ofText(String text) {
    return builder().text(text).build();
  }

  /** The final message. Without {@link #output}, a typed step reads its JSON from here. */
  @Value.Default
  default String text() {
    return "";
  }

  /** The structured answer. */
  Optional<JsonNode> output();

  /** The usage of this call alone, not of its whole session. */
  @Value.Default
  default Usage usage() {
    return Usage.unknown();
  }

  /** The model that really answered. Leave it empty if only the requested one is known. */
  Optional<String> model();

  /** The model that the runtime asked for, where the route may not tell. It serves for a price. */
  Optional<String> requestedModel();

  /** The answering model's family, where its name does not tell. */
  Optional<String> family();

  /** Whatever the runtime needs to continue this session, in any form that holds no secret. */
  Optional<String> session();

  /**
   * The Java tools that the model wants called. With any, this is a turn and not yet the answer.
   */
  List<ToolRequest> toolRequests();

  /** Whatever the runtime needs to repeat such a turn to its model, such as signed reasoning. */
  Optional<String> turnState();

  /** Uses of its own tools that were refused, a line each. */
  List<String> refusedTools();

  /**
   * Builds a result. It has a setter named after each accessor. {@code from(result)} starts from an
   * existing one.
   */
  final class Builder extends ImmutableAgentResult.Builder {
    Builder() {}
  }
}
