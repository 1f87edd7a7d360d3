package io.agentworkbench.mcp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.view.JsonSchemas;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.mcp.WorkflowHost;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the model can call. Nothing here takes a reply, a limit, a workspace or a runtime, and
 * the SDK refuses any argument that is not declared.
 */
record Tools(WorkflowHost host, Runs runs, RunViews views) {
  /** Clients commonly give up on a call after a minute. */
  private static final int MAX_WAIT_SECONDS = 50;

  private static final int MAX_STEPS = 100;
  private static final Parameter WORKFLOW = required("workflow", "A name from list_workflows.");
  private static final Parameter RUN = required("runId", "The run's id.");
  private static final Parameter OFFSET =
      count("offset", Integer.MAX_VALUE, "Where to go on: the nextOffset of the page before.");

  interface Code {
    List<McpSchema.Content> call(JsonNode arguments) throws InterruptedException;
  }

  record Tool(McpSchema.Tool definition, Code code) {}

  private record Parameter(String name, boolean required, ObjectNode schema) {}

  List<Tool> all() {
    return Stream.concat(basic().stream(), host.proposals().stream().sorted().map(this::proposing))
        .toList();
  }

  private Tool proposing(WorkflowHost.Proposal kind) {
    String then =
        " It returns a runId at once, and the person confirms before anything is carried out.";
    return switch (kind) {
      case PLAN ->
          acting(
              "plan_workflow",
              "Has a workflow drafted for a goal that no listed one fits." + then,
              arguments -> started(runs.propose(kind, arguments.path("goal"))),
              required("goal", "What the workflow is to achieve."));
      case MESSAGE ->
          acting(
              "send_message",
              "Matches a message to the project's intents, to start the workflow that it asks for."
                  + then,
              arguments -> started(runs.propose(kind, arguments.path("message"))),
              required("message", "What the person wants, in their words."));
      case SCRIPT ->
          acting(
              "start_script",
              "Runs a JavaScript workflow script that you pass." + then,
              arguments -> started(runs.propose(kind, arguments)),
              required(
                  "script",
                  "Begins with export const meta = {name, description}. Its body can await agent(prompt), parallel(thunks) and pipeline(items, ...stages), and returns the output."),
              new Parameter("args", false, input().put("description", "The script's args.")));
    };
  }

  private List<Tool> basic() {
    return List.of(
        reading(
            "list_workflows",
            "Lists the workflows that can be started.",
            arguments -> json(workflows())),
        reading(
            "describe_workflow",
            "Gives a workflow's steps and the JSON Schema of its input.",
            arguments -> json(describe(arguments.path("workflow").asText())),
            WORKFLOW),
        acting(
            "start_workflow",
            "Starts a run and returns its runId at once. Its agents cost money, and may edit the workspace and run commands. Most workflows need only a goal.",
            this::start,
            WORKFLOW,
            new Parameter("goal", false, text("What the workflow is to achieve.")),
            new Parameter("input", false, input())),
        reading("list_runs", "Lists the runs, newest first.", arguments -> json(views.list())),
        reading(
            "inspect_run",
            "Gives a run's status, what to do next, and its output, failures, open questions, gates, artifacts and spend.",
            arguments -> view(arguments, arguments.path("waitSeconds").asInt()),
            RUN,
            count(
                "waitSeconds",
                MAX_WAIT_SECONDS,
                "How long to wait first for the run to stop or to ask something new.")),
        acting(
            "steer_run",
            "Gives a note to the agents of a run that works or waits, when the person changes their mind or adds something. It answers no question and widens no permission.",
            arguments -> {
              runs.steer(runId(arguments), arguments.path("note").asText());
              return view(arguments, 0);
            },
            RUN,
            required("note", "What the agents are to know.")),
        acting(
            "cancel_run",
            "Stops a run and its agents. Finished work is kept, and it can be resumed.",
            arguments -> {
              runs.cancel(runId(arguments));
              return view(arguments, 0);
            },
            RUN),
        acting(
            "resume_run",
            "Goes on with a run that was suspended, cancelled or has failed, reusing its finished work, and returns at once. It answers no question and raises no limit.",
            arguments -> {
              runs.resume(runId(arguments));
              return view(arguments, 0);
            },
            RUN),
        reading(
            "read_artifact",
            "Reads a text or an image that a run has produced.",
            arguments ->
                Pages.artifact(
                    host.workbench(),
                    runs.get(runId(arguments)),
                    arguments.path("path").asText(),
                    arguments.path("offset").asInt()),
            RUN,
            required("path", "One of the artifacts that inspect_run lists."),
            OFFSET),
        reading(
            "read_output",
            "Reads the output of a completed run, if it is too long for inspect_run.",
            arguments -> Pages.output(runs.get(runId(arguments)), arguments.path("offset").asInt()),
            RUN,
            OFFSET));
  }

  private ObjectNode workflows() {
    ObjectNode json = Json.object();
    ArrayNode entries = json.putArray("workflows");
    host.workflows()
        .forEach(
            (name, description) ->
                entries
                    .addObject()
                    .put("name", name)
                    .put("description", McpJson.clip(description, 500)));
    return json;
  }

  private ObjectNode describe(String name) {
    Workflow<?, ?> workflow = host.workflow(name);
    ObjectNode json = Json.object().put("name", name).put("description", workflow.description());
    json.set("inputSchema", JsonSchemas.of(workflow.input()));
    host.reservedInputs(name).stream()
        .sorted()
        .forEach(json.putArray("inputsThatNeedThePersonsConsent")::add);
    workflow.steps().stream()
        .limit(MAX_STEPS)
        .map(step -> step.kind().name().toLowerCase(Locale.ROOT) + " " + step.id())
        .forEach(json.putArray("steps")::add);
    return workflow.steps().size() > MAX_STEPS
        ? json.put("stepsLeftOut", workflow.steps().size() - MAX_STEPS)
        : json;
  }

  private List<McpSchema.Content> start(JsonNode arguments) throws InterruptedException {
    return started(
        runs.start(
            arguments.path("workflow").asText(),
            Optional.ofNullable(arguments.path("goal").textValue()),
            Optional.ofNullable(arguments.get("input"))));
  }

  private List<McpSchema.Content> started(String runId) throws InterruptedException {
    return json(views.of(runs.await(runId, Duration.ZERO)));
  }

  private List<McpSchema.Content> view(JsonNode arguments, int waitSeconds)
      throws InterruptedException {
    return json(views.of(runs.await(runId(arguments), Duration.ofSeconds(waitSeconds))));
  }

  private static String runId(JsonNode arguments) {
    return arguments.path("runId").asText();
  }

  private static List<McpSchema.Content> json(JsonNode value) {
    return List.of(Pages.text(value.toString()));
  }

  private static Tool reading(String name, String purpose, Code code, Parameter... parameters) {
    ToolAnnotations hints =
        ToolAnnotations.builder().readOnlyHint(true).openWorldHint(false).build();
    return new Tool(define(name, purpose, hints, parameters), code);
  }

  private static Tool acting(String name, String purpose, Code code, Parameter... parameters) {
    ToolAnnotations hints =
        ToolAnnotations.builder().readOnlyHint(false).destructiveHint(true).build();
    return new Tool(define(name, purpose, hints, parameters), code);
  }

  private static McpSchema.Tool define(
      String name, String purpose, ToolAnnotations hints, Parameter... parameters) {
    ObjectNode schema = Json.object().put("type", "object").put("additionalProperties", false);
    ObjectNode properties = schema.putObject("properties");
    for (Parameter parameter : parameters) {
      properties.set(parameter.name, parameter.schema);
      if (parameter.required) {
        schema.withArrayProperty("required").add(parameter.name);
      }
    }
    return McpSchema.Tool.builder(name, Json.map(schema))
        .description(purpose)
        .annotations(hints)
        .build();
  }

  private static Parameter required(String name, String meaning) {
    return new Parameter(name, true, text(meaning));
  }

  private static Parameter count(String name, int most, String meaning) {
    ObjectNode schema = Json.object().put("type", "integer").put("description", meaning);
    return new Parameter(name, false, schema.put("minimum", 0).put("maximum", most));
  }

  private static ObjectNode text(String meaning) {
    return Json.object().put("type", "string").put("minLength", 1).put("description", meaning);
  }

  /** Text is left out, so that JSON which a model sends in quotes is refused and not misread. */
  private static ObjectNode input() {
    ObjectNode schema =
        Json.object()
            .put("description", "The input, where describe_workflow asks for more than text.");
    ArrayNode forms = schema.putArray("anyOf");
    Stream.of("object", "number", "boolean").forEach(type -> forms.addObject().put("type", type));
    forms.addObject().put("type", "array").putObject("items");
    return schema;
  }
}
