package io.agentworkbench.server.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Maps;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.engine.view.JsonSchemas;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.server.RunHost;
import io.agentworkbench.server.Task;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A fixed set of workflows on one engine. */
public final class EngineHost implements RunHost {
  private final WorkbenchClient workbench;
  private final Map<String, Workflow<?, ?>> served = new TreeMap<>();

  public EngineHost(WorkbenchClient workbench, List<? extends Workflow<?, ?>> workflows) {
    this.workbench = workbench;
    for (Workflow<?, ?> workflow : workflows) {
      if (served.put(workflow.name(), workflow) != null) {
        throw new WorkbenchException(
            "Two workflows are named '" + workflow.name() + "'. List the one that new runs use.");
      }
    }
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
          "There is no workflow '%s' here. These can be started: %s."
              .formatted(name, served.isEmpty() ? "none" : String.join(", ", served.keySet())));
    }
    return workflow;
  }

  @Override
  public WorkbenchClient runs() {
    return workbench;
  }

  @Override
  public String start(Task task) {
    Workflow<?, ?> workflow = workflow(task.workflow());
    JsonNode input = task.input().<JsonNode>map(JsonNode::deepCopy).orElseGet(Json::object);
    if (task.goal().isPresent()) {
      boolean field = JsonSchemas.of(workflow.input()).path("properties").has("goal");
      input =
          field && input instanceof ObjectNode fields
              ? fields.put("goal", task.goal().get())
              : TextNode.valueOf(task.goal().get());
    }
    return start(workflow, input, task.options());
  }

  private <I> String start(Workflow<I, ?> workflow, JsonNode input, RunOptions options) {
    I value;
    try {
      value = workflow.input().fromJson(input);
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException(
          "The input does not fit workflow '" + workflow.name() + "': " + e.getMessage(), e);
    }
    return workbench.start(workflow, value, options).runId();
  }

  @Override
  public void resume(String runId, ResumeOptions options) {
    RunResult<?> run = workbench.result(runId);
    Workflow<?, ?> workflow = workflow(run.workflow());
    if (!workflow.version().equals(run.version())) {
      throw new WorkbenchException(
          "The run is of version %s of '%s', and version %s is served. Start a new run."
              .formatted(run.version(), run.workflow(), workflow.version()));
    }
    workbench.resume(workflow, runId, options);
  }
}
