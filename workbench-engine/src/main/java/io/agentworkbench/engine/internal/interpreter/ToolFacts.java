package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.Action;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.json.ObjectSchema;
import io.agentworkbench.spi.ToolSpec;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What the interpreter needs to know of an action that an agent may call, as plain data.
 *
 * @param wrapped whether its input is no object, and so stands under "value" in the arguments
 */
public record ToolFacts(
    ToolSpec spec, boolean wrapped, boolean repeatable, boolean needsApproval, Duration timeout) {
  public static ToolFacts of(Action<?, ?> action) {
    ObjectSchema schema = ObjectSchema.of(Schemas.of(action.input()).json());
    return new ToolFacts(
        new ToolSpec(action.name(), action.description(), schema.schema(), action.readOnly()),
        schema.wrapped(),
        action.readOnly() || action.repeatable(),
        action.needsApproval(),
        action.timeout());
  }

  /**
   * Those of the host's tools that have any to tell. Deriving a schema would slow the others'
   * start.
   */
  public static Map<String, ToolFacts> of(Collection<Action<?, ?>> registered) {
    return registered.stream()
        .filter(tool -> !tool.description().isBlank() || tool.needsApproval())
        .collect(Collectors.toUnmodifiableMap(Action::name, ToolFacts::of));
  }
}
