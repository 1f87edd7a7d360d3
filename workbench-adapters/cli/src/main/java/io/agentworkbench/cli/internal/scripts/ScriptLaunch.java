package io.agentworkbench.cli.internal.scripts;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Confirmations;
import io.agentworkbench.cli.internal.Inputs;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Validation;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.javascript.ScriptMeta;
import io.agentworkbench.javascript.WorkflowScript;
import io.agentworkbench.run.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A script, as the command runs, checks and draws it. */
record ScriptLaunch(WorkflowScript script) implements Launchable {
  @Override
  public Workflow<?, ?> workflow() {
    return script.workflow();
  }

  @Override
  public boolean needsConfirmation() {
    return script.needsConfirmation();
  }

  /** What a script will call is not known before it runs, so its phases are drawn instead. */
  @Override
  public Workflow<?, ?> outline() {
    List<String> titles =
        script.meta().phases().stream().map(ScriptMeta.Phase::title).distinct().toList();
    return titles.isEmpty()
        ? workflow()
        : Workflow.define(
            script.meta().name(),
            Shape.json(),
            Shape.json(),
            (flow, args) -> {
              titles.forEach(title -> flow.script(title, script.script(), args));
              return args;
            });
  }

  /** Scripts tell no arguments from an empty object. */
  @Override
  public JsonNode input(Setup setup) {
    return setup.goal().isPresent()
        ? Inputs.of(workflow(), setup)
        : Inputs.given(setup).orElse(NullNode.instance);
  }

  @Override
  public List<String> notes() {
    return script.problems().stream().map(Object::toString).toList();
  }

  /** A script that an agent wrote is shown whole before it is confirmed. */
  @Override
  public Optional<String> summary(RunResult<?> result) {
    return Confirmations.awaited(result);
  }

  @Override
  public Validation validation() {
    Validation steps = Validation.of(workflow(), List.of());
    List<ScriptMeta.Phase> phases = script.meta().phases();
    return new Validation(
        notes(),
        List.of(),
        steps.json().set("meta", Shape.toJson(script.meta())),
        Stream.concat(
                Stream.of(steps.outline()),
                phases.stream().map(phase -> "    " + Text.line(phase.title(), 150)))
            .collect(joining("\n")));
  }
}
