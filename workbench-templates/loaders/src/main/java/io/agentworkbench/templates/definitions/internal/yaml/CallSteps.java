package io.agentworkbench.templates.definitions.internal.yaml;

import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.definitions.internal.scripts.ProcessScript;
import io.agentworkbench.templates.definitions.internal.scripts.Program;
import io.agentworkbench.templates.definitions.internal.scripts.ScriptFile;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.time.Duration;
import java.util.Optional;

/** Steps that run another workflow or a script. */
final class CallSteps {
  private CallSteps() {}

  static Step call(StepSource site) {
    Value input = WorkSteps.input(site);
    Optional<Workflow<?, ?>> found = site.main().lookUp(site.surroundings()::workflow);
    if (found.isEmpty()) {
      return Step.UNKNOWN;
    }
    Workflow<?, ?> workflow = found.get();
    Inputs.checkGiven(workflow, input.type(), site.get("with"));
    return new Step(
        ValueType.of(workflow.output()),
        (flow, bindings) -> Inputs.call(flow, site.id(), workflow, input.in(bindings)));
  }

  static Step script(StepSource site) {
    Value input = WorkSteps.input(site);
    ValueType type = site.output(ValueType.ANY);
    Duration timeout = site.timeout().orElse(ProcessScript.DEFAULT_TIMEOUT);
    if (timeout.compareTo(ProcessScript.MAX_TIMEOUT) > 0) {
      site.get("timeout")
          .problem("a script may take " + ProcessScript.MAX_TIMEOUT.toSeconds() + "s at most.");
    }
    ProcessScript.Settings settings =
        new ProcessScript.Settings(
            site.surroundings().scriptsAllowed(),
            Shape.json(type.schema()),
            timeout,
            site.surroundings()::role);
    if (site.main().isMapping()) {
      return new Step(type, inline(site, settings, input));
    }
    return site.main()
        .lookUp(path -> ScriptFile.at(() -> site.surroundings().script(path), path))
        .map(
            file ->
                new Step(
                    type,
                    (flow, bindings) ->
                        ProcessScript.ofFile(flow, site.id(), file, input.in(bindings), settings)))
        .orElse(Step.UNKNOWN);
  }

  private static Step.Layout inline(StepSource site, ProcessScript.Settings settings, Value input) {
    YamlNode node = site.main().allowKeys("language", "text");
    String language = node.require("language").oneOf(Program.languages()).orElse("sh");
    Template template = Template.of(node.require("text"));
    boolean computed = !template.references().isEmpty();
    if (computed && !String.join("", template.literals()).isBlank()) {
      node.get("text")
          .problem(
              "a value inside a script would be run as code. Pass it under 'with', or make 'text' one"
                  + " reference to the whole script. For a literal ${ write $${.");
    }
    Expression<Program> program =
        template.filled(node.get("text"), site.names()).map(text -> Program.in(language, text));
    return (flow, bindings) ->
        ProcessScript.ofText(
            flow, site.id(), program.in(bindings), computed, input.in(bindings), settings);
  }
}
