package io.agentworkbench.cli.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns {@code --input} and {@code --goal} into a workflow's input. */
public final class Inputs {
  private static final String REVIEW_PLAN = "reviewPlan";

  private Inputs() {}

  /** {@code --input}, if it was given. */
  public static Optional<JsonNode> given(Setup setup) {
    return Optional.ofNullable(setup.options(StartOptions::new).input)
        .map(typed -> read(typed, setup.shell()));
  }

  /**
   * The goal is the whole input of a workflow that takes text or anything. In an object it is the
   * field "goal", or else the one text field that is required and not given.
   */
  public static JsonNode of(Workflow<?, ?> workflow, Setup setup) {
    JsonNode input = withGoal(workflow, setup);
    if (!setup.options(StartOptions::new).reviewPlan) {
      return input;
    }
    if (!(input instanceof ObjectNode fields)
        || !Shape.toJson(convert(workflow, input)).has(REVIEW_PLAN)) {
      throw new WorkbenchException(
          "Workflow '" + workflow.name() + "' has no plan to wait at. Leave out --review-plan.");
    }
    return fields.put(REVIEW_PLAN, true);
  }

  private static JsonNode withGoal(Workflow<?, ?> workflow, Setup setup) {
    Optional<JsonNode> input = given(setup);
    Optional<String> goal = setup.goal();
    JsonNode schema = workflow.input().schema().orElseGet(Json::object);
    boolean text = workflow.input().type().hasRawClass(String.class) || isText(schema);
    if (goal.isEmpty()) {
      if (input.isEmpty() && (text || required(schema).equals(List.of("goal")))) {
        throw new WorkbenchException(
            "Workflow '" + workflow.name() + "' needs a goal. Add --goal \"what to do\".");
      }
      if (input.isEmpty() && !required(schema).isEmpty()) {
        throw new WorkbenchException(
            "Workflow '%s' needs input. Add --input JSON, with the fields: %s."
                .formatted(workflow.name(), String.join(", ", required(schema))));
      }
      return input.orElseGet(Json::object);
    }
    if (goal.get().isBlank()) {
      throw new WorkbenchException("--goal is empty. Say what the workflow is to achieve.");
    }
    boolean anything = workflow.input().type().hasRawClass(JsonNode.class) && schema.isEmpty();
    if (input.isEmpty() && (text || anything)) {
      return TextNode.valueOf(goal.get());
    }
    if (text
        || !(input.orElseGet(Json::object) instanceof ObjectNode fields)
        || fields.has("goal")) {
      throw new WorkbenchException("--goal and --input both give the goal. Keep one of them.");
    }
    return fields.put(goalField(workflow, schema, fields), goal.get());
  }

  /** The input as the workflow's own type. A field that the type would drop is a mistake. */
  public static <I> I convert(Workflow<I, ?> workflow, JsonNode input) {
    String refusal = "The input does not fit workflow '" + workflow.name() + "': ";
    I value;
    try {
      value = workflow.input().fromJson(input);
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException(refusal + e.getMessage(), e);
    }
    JsonNode kept = Shape.toJson(value);
    for (Map.Entry<String, JsonNode> field : input.properties()) {
      if (!kept.has(field.getKey()) && !field.getValue().isNull()) {
        throw new WorkbenchException(
            refusal + "it has no field '" + field.getKey() + "'. Its fields: " + fields(kept));
      }
    }
    return value;
  }

  private static String goalField(Workflow<?, ?> workflow, JsonNode schema, ObjectNode given) {
    JsonNode properties = schema.path("properties");
    if (!schema.has("properties") || properties.has("goal")) {
      return "goal";
    }
    List<String> wanted =
        required(schema).stream()
            .filter(name -> !given.has(name) && isText(properties.path(name)))
            .toList();
    if (wanted.size() != 1) {
      throw new WorkbenchException(
          "Workflow '%s' takes no goal. Give its input with --input JSON. Its fields: %s"
              .formatted(workflow.name(), fields(properties)));
    }
    return wanted.getFirst();
  }

  private static List<String> required(JsonNode schema) {
    return schema.path("required").valueStream().map(JsonNode::asText).toList();
  }

  private static String fields(JsonNode object) {
    return object.isEmpty()
        ? "none."
        : object.propertyStream().map(Map.Entry::getKey).collect(joining(", ", "", "."));
  }

  private static boolean isText(JsonNode schema) {
    return schema.path("type").asText().equals("string");
  }

  private static JsonNode read(String typed, Shell shell) {
    try {
      if (typed.startsWith("@")) {
        try (InputStream file = Files.newInputStream(shell.resolve(typed.substring(1)))) {
          return Json.read(file);
        }
      }
      return typed.equals("-") ? Json.read(shell.in()) : Json.read(typed);
    } catch (JsonProcessingException e) {
      String cause =
          e.getOriginalMessage()
              .replaceFirst("(?s)(: | \\()(was expecting|expected|start marker).*", "");
      throw new WorkbenchException(
          "--input is not valid JSON: "
              + cause
              + ". Quote it for the shell, as in '{\"a\": 1}'; plain text goes in --goal.",
          e);
    } catch (IOException e) {
      throw new WorkbenchException("--input " + typed + " cannot be read. Check the path.", e);
    }
  }
}
