package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.List;

/** The top level of a workflow file. */
final class WorkflowFile {
  static final List<String> KEYS =
      List.of("$schema", "name", "description", "version", "inputs", "steps", "output");

  private static final int MAX_INPUTS = 100;

  private WorkflowFile() {}

  /**
   * Checks a file and lays it out.
   *
   * @throws DefinitionException with the problems of the file
   */
  static Workflow<JsonNode, JsonNode> compile(YamlNode root, WorkflowResources surroundings) {
    if (root.isMapping() && root.has("examples") && !root.has("steps")) {
      root.problem(
          "this is an intent, not a workflow. List it in a plugin, and validate the plugin's folder.");
      root.throwIfProblems(root.file());
    }
    String name = root.allowKeys(KEYS).require("name").text().orElse(root.file()).strip();
    if (name.isEmpty() || name.lines().count() > 1) {
      root.get("name").problem("the name must be one line of text.");
    }
    String description = root.get("description").text().orElse("").strip();
    String version = root.get("version").text().orElse("1");
    if (root.get("inputs").entries().size() > MAX_INPUTS) {
      root.get("inputs").problem("more than " + MAX_INPUTS + " inputs. Group them in objects.");
      root.throwIfProblems(name);
    }
    Inputs inputs = new Inputs(root.get("inputs"));
    YamlNode steps = root.require("steps");
    Names names = inputs.declare(Names.before(steps), root.get("inputs"));
    Step body = new Steps(surroundings).block(steps, root.get("output"), names);
    checkBraces(root);
    root.throwIfProblems(name);
    return Workflow.<JsonNode, JsonNode>define(
            name,
            inputs.shape(),
            Shape.json(body.type().schema()),
            (flow, input) -> body.layout().on(flow, inputs.bind(input)))
        .withVersion(version)
        .withDescription(description);
  }

  /** An input that is only ever written as other tools write it would never reach its step. */
  private static void checkBraces(YamlNode root) {
    String text = (root.get("steps").json() + " " + root.get("output").json()).replace(" ", "");
    root.get("inputs")
        .entries()
        .forEach(
            (name, input) -> {
              boolean referredTo = text.contains("${" + name) || text.contains("${{" + name);
              if (text.contains("{{" + name + "}}") && !referredTo) {
                input.problem("{{%1$s}} is not a reference. Write ${%1$s}.".formatted(name));
              }
            });
  }
}
