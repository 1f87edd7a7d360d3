package io.agentworkbench.mcp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Maps;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.engine.view.JsonSchemas;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.mcp.WorkflowHost;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunSummary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A fixed set of workflows on one engine. */
public record EngineHost(WorkbenchClient workbench, Map<String, Workflow<?, ?>> served)
    implements WorkflowHost {
  public static Map<String, Workflow<?, ?>> byName(List<? extends Workflow<?, ?>> workflows) {
    Map<String, Workflow<?, ?>> byName = new TreeMap<>();
    for (Workflow<?, ?> workflow : workflows) {
      if (byName.put(workflow.name(), workflow) != null) {
        throw new WorkbenchException(
            "Two workflows are named '" + workflow.name() + "'. Serve one of them.");
      }
    }
    return byName;
  }

  @Override
  public Map<String, String> workflows() {
    return Maps.transformValues(served, Workflow::description);
  }

  @Override
  public Workflow<?, ?> workflow(String name) {
    Workflow<?, ?> workflow = served.get(name);
    if (workflow == null) {
      throw new WorkbenchException(
          "There is no workflow '%s'. The workflows are: %s."
              .formatted(name, String.join(", ", served.keySet())));
    }
    return workflow;
  }

  @Override
  public RunHandle<?> start(String name, Optional<String> goal, Optional<JsonNode> input) {
    Workflow<?, ?> workflow = workflow(name);
    JsonNode given = input.orElseGet(Json::object);
    if (goal.isEmpty()) {
      return start(workflow, given);
    }
    if (given instanceof ObjectNode fields
        && !fields.has("goal")
        && JsonSchemas.of(workflow.input()).path("properties").has("goal")) {
      return start(workflow, fields.put("goal", goal.get()));
    }
    if (input.isPresent()) {
      throw new WorkbenchException("Give '" + name + "' either a goal or an input, not both.");
    }
    return start(workflow, TextNode.valueOf(goal.get()));
  }

  /** A Java type would drop a misspelt field, and take a missing one for null. */
  private <I> RunHandle<?> start(Workflow<I, ?> workflow, JsonNode input) {
    String refusal = "The input does not fit workflow '" + workflow.name() + "': ";
    Optional<String> problem = McpJson.misfit(JsonSchemas.of(workflow.input()), input);
    if (problem.isPresent()) {
      throw new WorkbenchException(refusal + problem.get() + " See describe_workflow.");
    }
    I value;
    try {
      value = workflow.input().fromJson(input);
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException(refusal + e.getMessage(), e);
    }
    return workbench.start(workflow, value);
  }

  @Override
  public RunHandle<?> resume(String runId) {
    RunResult<?> run = workbench.result(runId);
    Workflow<?, ?> workflow = workflow(run.workflow());
    if (!workflow.version().equals(run.version())) {
      throw new WorkbenchException(
          "Run '%s' is of version %s of '%s', and version %s is served. Start a new run."
              .formatted(runId, run.version(), run.workflow(), workflow.version()));
    }
    return workbench.resume(workflow, runId);
  }

  @Override
  public boolean shows(RunResult<?> run) {
    return served.containsKey(run.workflow());
  }

  @Override
  public boolean mayShow(RunSummary run) {
    return served.containsKey(run.workflow());
  }

  @Override
  public void close() {
    workbench.close();
  }
}
