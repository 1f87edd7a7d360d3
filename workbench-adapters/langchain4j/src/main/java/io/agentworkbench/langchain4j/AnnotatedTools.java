package io.agentworkbench.langchain4j;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.exception.LangChain4jException;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.service.tool.AiServiceTool;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolService;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Makes actions of LangChain4j's {@code @Tool} methods, for agents on any runtime. */
public final class AnnotatedTools {
  /**
   * The name under which a method's {@link InvocationParameters} hold the call's idempotency key.
   */
  public static final String IDEMPOTENCY_KEY = "idempotencyKey";

  private AnnotatedTools() {}

  /**
   * An action for each {@code @Tool} method of these objects, by name. LangChain4j describes and
   * calls them as its own services would, with the run's id as {@code @ToolMemoryId}. Each counts
   * as having effects until a copy {@linkplain Action#asReadOnly says otherwise}.
   *
   * @throws WorkbenchException if an object has no such method
   */
  public static List<Action<JsonNode, String>> of(Object... objects) {
    List<Action<JsonNode, String>> actions = new ArrayList<>();
    for (Object object : objects) {
      try {
        ToolService.findTools(object).forEach(tool -> actions.add(action(tool)));
      } catch (LangChain4jException | IllegalArgumentException e) {
        throw new WorkbenchException(
            "The tools of " + object.getClass().getName() + " cannot be used: " + e.getMessage(),
            e);
      }
    }
    // Reflection lists methods in no fixed order.
    return actions.stream().sorted(Comparator.comparing(Action::name)).toList();
  }

  private static Action<JsonNode, String> action(AiServiceTool tool) {
    ToolSpecification spec = tool.toolSpecification();
    JsonNode parameters = Json.parse(spec.toJson()).path("parameters");
    ObjectNode schema =
        parameters instanceof ObjectNode given ? given : Json.object().put("type", "object");
    schema.withObjectProperty("properties");
    // Otherwise a person might approve arguments that the method never sees.
    schema.put("additionalProperties", false);
    String description = Objects.toString(spec.description(), "");
    return Action.of(
            spec.name(),
            Shape.json(schema),
            Shape.of(String.class),
            (input, context) -> call(tool, input, context))
        .withDescription(description.isBlank() ? spec.name() : description);
  }

  private static String call(AiServiceTool tool, JsonNode input, ActionContext context)
      throws Exception {
    ToolExecutionResult result;
    try {
      result =
          tool.toolExecutor()
              .executeWithContext(
                  ToolExecutionRequest.builder()
                      .id(context.idempotencyKey())
                      .name(tool.name())
                      .arguments(input.toString())
                      .build(),
                  InvocationContext.builder()
                      .chatMemoryId(context.runId())
                      .invocationParameters(
                          InvocationParameters.from(IDEMPOTENCY_KEY, context.idempotencyKey()))
                      .build());
    } catch (ToolExecutionException wrapper) {
      throw wrapper.getCause() instanceof Exception own ? own : wrapper;
    }
    if (result.isError()) {
      throw new WorkbenchException(result.resultText());
    }
    return result.resultText();
  }
}
