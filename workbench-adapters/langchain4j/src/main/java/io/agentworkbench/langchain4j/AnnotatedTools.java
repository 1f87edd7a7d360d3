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

/**
 * Makes actions of LangChain4j's {@code @Tool} methods, for agents on any runtime. A step and the
 * builder take such objects as they are; use this class to mark the actions first.
 *
 * <p>In a scenario, such a method's input is a map of its parameters.
 */
public final class AnnotatedTools {
  private static final String CONTEXT = ActionContext.class.getName();

  private AnnotatedTools() {}

  /**
   * The call's idempotency key, the run's labels and the rest, for a method that declares a
   * parameter of this type. The model does not see that parameter.
   */
  public static ActionContext context(InvocationParameters parameters) {
    if (!parameters.containsKey(CONTEXT)) {
      throw new WorkbenchException(
          "This tool was not called by a Workbench run, so it has no ActionContext.");
    }
    return parameters.get(CONTEXT);
  }

  /**
   * An action for each {@code @Tool} method of these objects, by name. LangChain4j describes and
   * calls them as its own services would, with the run's id as {@code @ToolMemoryId}. Each counts
   * as having effects until a copy {@linkplain Action#asReadOnly says otherwise}.
   *
   * @throws WorkbenchException if an object has no such method
   */
  public static List<Action<JsonNode, JsonNode>> of(Object... objects) {
    List<Action<JsonNode, JsonNode>> actions = new ArrayList<>();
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

  private static Action<JsonNode, JsonNode> action(AiServiceTool tool) {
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
            Shape.of(JsonNode.class),
            (input, context) -> call(tool, input, context))
        .withDescription(description.isBlank() ? spec.name() : description);
  }

  private static JsonNode call(AiServiceTool tool, JsonNode input, ActionContext context)
      throws Exception {
    ToolExecutionResult result;
    try {
      result =
          tool.toolExecutor()
              .executeWithContext(
                  ToolExecutionRequest.builder()
                      .name(tool.name())
                      .arguments(input.toString())
                      .build(),
                  InvocationContext.builder()
                      .chatMemoryId(context.runId())
                      .invocationParameters(InvocationParameters.from(CONTEXT, context))
                      .build());
    } catch (ToolExecutionException wrapper) {
      throw wrapper.getCause() instanceof Exception own ? own : wrapper;
    }
    if (result.isError()) {
      throw new WorkbenchException(result.resultText());
    }
    String text = result.resultText();
    if (result.result() instanceof String) {
      return Json.tree(text);
    }
    try {
      return Json.parse(text);
    } catch (IllegalArgumentException notJson) {
      // Such as LangChain4j's "Success" for a method without a result.
      return Json.tree(text);
    }
  }
}
