package io.agentworkbench.templates.definitions.internal.scripts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.Done;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Script;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A script step that runs a program. */
public final class ProcessScript implements Script<JsonNode, JsonNode> {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);
  public static final Duration MAX_TIMEOUT = Duration.ofMinutes(30);

  /**
   * How a script step runs.
   *
   * @param allowed whether the host has turned scripts on
   * @param roles gives the role that an agent callback names
   */
  public record Settings(
      boolean allowed, Shape<JsonNode> output, Duration timeout, Function<String, Role> roles) {}

  private final Settings settings;
  private final Optional<ScriptFile> file;

  private ProcessScript(Settings settings, Optional<ScriptFile> file) {
    this.settings = settings;
    this.file = file;
  }

  public static Ref<JsonNode> ofFile(
      Flow flow, String id, ScriptFile file, Ref<JsonNode> input, Settings settings) {
    return flow.script(
            id,
            new ProcessScript(settings, Optional.of(file)),
            input.map(value -> Shape.toJson(Map.of("input", value, "file", file.name()))))
        .timeout(settings.timeout());
  }

  /**
   * Runs a text.
   *
   * @param computed whether the text comes from the run and not from the workflow's author, so that
   *     a person has to confirm it
   */
  public static Ref<JsonNode> ofText(
      Flow flow,
      String id,
      Ref<Program> program,
      boolean computed,
      Ref<JsonNode> input,
      Settings settings) {
    if (computed && settings.allowed()) {
      confirm(flow, id + ":confirm", "Run this script? It can do all that you can.", program);
    }
    return flow.script(
            id,
            new ProcessScript(settings, Optional.empty()),
            input.zip(
                program,
                (value, text) -> Shape.toJson(Map.of("input", value, "program", text.json()))))
        .timeout(settings.timeout());
  }

  /** An approval whose reply is not used, and so blocks the run unless it approves. */
  static Ref<Done> confirm(Flow flow, String id, String question, Ref<Program> program) {
    flow.approval(id)
        .question(question)
        .showing("interpreter", program.map(script -> String.join(" ", script.interpreter())))
        .showing("script", program.map(Program::text));
    return Ref.done();
  }

  @Override
  public String version() {
    return "process-1";
  }

  @Override
  public Shape<JsonNode> output() {
    return settings.output();
  }

  @Override
  public boolean pure() {
    return false;
  }

  @Override
  public JsonNode run(JsonNode request, ScriptContext context)
      throws IOException, InterruptedException {
    if (!settings.allowed()) {
      throw new WorkbenchException(
          "Scripts are off, since they run with all your rights. Turn them on with --allow-scripts"
              + " or, in Java, YamlWorkflows.allowingScripts().");
    }
    Program program =
        file.isPresent() ? file.get().launch(context) : Program.fromJson(request.path("program"));
    try (ScriptProcess process =
        ScriptProcess.start(program, request.path("input"), context.host())) {
      Optional<JsonNode> result = new CallbackServer(process, context, settings.roles()).result();
      if (result.isEmpty() && output().schema().filter(schema -> !schema.isEmpty()).isPresent()) {
        throw new WorkbenchException(
            "The step has an 'output', but the script gave no result: what it prints is only its log. Make the call 'result', in Python workbench.result(value).");
      }
      return result.orElse(NullNode.instance);
    }
  }
}
