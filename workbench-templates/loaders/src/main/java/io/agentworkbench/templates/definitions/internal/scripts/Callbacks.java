package io.agentworkbench.templates.definitions.internal.scripts;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Failure;
import io.agentworkbench.templates.internal.yaml.Spelling;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The requests that a script can make, and the steps that serve them. */
final class Callbacks {
  private record Form(List<String> required, List<String> optional) {}

  private static final Map<String, Form> FORMS =
      Map.of(
          "tool", new Form(List.of("name"), List.of("input")),
          "agent", new Form(List.of("prompt"), List.of("with", "schema", "role", "readOnly")),
          "ask", new Form(List.of("question"), List.of("schema")),
          "log", new Form(List.of("text"), List.of()),
          "artifact", new Form(List.of("path", "content"), List.of()),
          "result", new Form(List.of("value"), List.of()));

  private Callbacks() {}

  /** Throws unless the request has the fields of its call, and no others. */
  static void check(String call, JsonNode request) {
    Form form = FORMS.get(call);
    if (form == null) {
      throw new WorkbenchException(
          "The script's \"call\" cannot be '%s'. %s"
              .formatted(call, Spelling.hint(call, FORMS.keySet())));
    }
    List<String> known =
        Stream.of(List.of("call"), form.required(), form.optional()).flatMap(List::stream).toList();
    request.forEachEntry(
        (field, value) -> {
          if (!known.contains(field)) {
            throw mistake(call, "has no field '" + field + "'. " + Spelling.hint(field, known));
          }
          checkType(call, field, value);
        });
    for (String field : form.required()) {
      if (!request.has(field)) {
        throw mistake(call, "needs the field '" + field + "'.");
      }
    }
  }

  private static void checkType(String call, String field, JsonNode value) {
    String wanted =
        switch (field) {
          case "input", "content", "value" -> "";
          case "with", "schema" -> value.isObject() ? "" : "an object";
          case "readOnly" -> value.isBoolean() ? "" : "true or false";
          default -> value.isTextual() ? "" : "a string";
        };
    if (!wanted.isEmpty()) {
      throw mistake(call, "needs " + wanted + " as '" + field + "'.");
    }
  }

  private static WorkbenchException mistake(String call, String message) {
    return new WorkbenchException("The script's '" + call + "' call " + message);
  }

  static Body<JsonNode> steps(String call, JsonNode request, Function<String, Role> roles) {
    return flow ->
        switch (call) {
          case "tool" ->
              flow.tool(
                  call,
                  request.path("name").asText(),
                  Ref.of(request.has("input") ? request.get("input") : Json.object()),
                  Shape.json());
          case "agent" -> agent(flow, request, roles).map(Shape::toJson);
          case "ask" ->
              flow.ask(call, Ref.of(request.path("question").asText()), shape(request))
                  .map(Shape::toJson);
          case "artifact" ->
              flow.artifact(
                      call, Ref.of(request.path("path").asText()), data(request.path("content")))
                  .map(saved -> TextNode.valueOf(saved.path()));
          default -> throw new IllegalArgumentException(call);
        };
  }

  private static AgentStep<?> agent(Flow flow, JsonNode request, Function<String, Role> roles) {
    AgentStep<?> step = flow.agent("agent", shape(request)).prompt(request.path("prompt").asText());
    request.path("with").forEachEntry((label, value) -> step.with(label, data(value)));
    if (request.has("role")) {
      step.role(roles.apply(request.path("role").asText()));
    }
    return request.path("readOnly").asBoolean() ? step.readOnly() : step;
  }

  private static Shape<?> shape(JsonNode request) {
    return request.has("schema") ? Shape.json(request.get("schema")) : Shape.of(String.class);
  }

  private static Ref<Object> data(JsonNode value) {
    return Ref.of(value.isTextual() ? value.textValue() : value);
  }

  static String why(Outcome<?> outcome) {
    return outcome.failures().stream().map(Failure::message).collect(joining("; "));
  }
}
