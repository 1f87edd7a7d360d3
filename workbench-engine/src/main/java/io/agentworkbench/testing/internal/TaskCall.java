package io.agentworkbench.testing.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Done;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * A request to run a task or tool.
 *
 * @param tool its name, if an agent calls it
 * @param real runs its own code
 */
public record TaskCall(
    String step, Optional<String> tool, Object input, Shape<?> output, Callable<Object> real) {
  public <I> I inputAs(Class<I> type) {
    return type.isInstance(input) ? type.cast(input) : Shape.of(type).fromJson(Json.tree(input));
  }

  /** A result that does not fit is the test's mistake, and must not pass for the task's failure. */
  public Callable<Object> giving(Object result) {
    // As JSON it is a word, which would pass for any text.
    checkArgument(
        !(result instanceof Done)
            || output.type().isTypeOrSuperTypeOf(Done.class)
            || output.type().hasRawClass(JsonNode.class),
        "The task gives a result, so succeed() does not fit it. Script one with answer().");
    JsonNode json = Json.tree(result);
    List<String> errors = Schemas.of(output).errors(json);
    checkArgument(errors.isEmpty(), "The scripted result does not fit the task: %s", errors);
    Object value = output.fromJson(json);
    return () -> value;
  }
}
