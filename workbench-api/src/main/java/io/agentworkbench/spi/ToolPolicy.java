package io.agentworkbench.spi;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/**
 * The host's say on every use of a tool that it has registered. An agent's own tools are its role's
 * business.
 */
@FunctionalInterface
public interface ToolPolicy {
  /**
   * Why the call is refused, or empty to allow it. An exception refuses it too. A call that needs a
   * person's approval comes here before they are asked, and again before it is made.
   */
  Optional<String> refusal(Call call);

  /** A tool call that is about to be made. */
  record Call(String runId, String step, String tool, JsonNode input, boolean fromScript) {}
}
