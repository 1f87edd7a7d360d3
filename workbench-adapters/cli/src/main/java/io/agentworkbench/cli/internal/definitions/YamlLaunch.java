package io.agentworkbench.cli.internal.definitions;

import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Confirmations;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.run.RunResult;
import java.util.List;
import java.util.Optional;

/** A YAML workflow, with notes on how its scripts will run. */
record YamlLaunch(Workflow<?, ?> workflow, Setup setup) implements Launchable {
  @Override
  public List<String> notes() {
    if (!hasScript(workflow.steps()) || setup.dryRun()) {
      return List.of();
    }
    if (!setup.options(DefinitionOptions::new).allowScripts) {
      return List.of("Its script steps run only with --allow-scripts.");
    }
    // The run does not come to rest, which is when the command that replies is otherwise given.
    return setup.shell().hasKeyboard()
        ? List.of()
        : List.of(
            "If a script asks, this command waits. Reply from elsewhere with: "
                + setup.command("answer", "RUN", "TEXT"));
  }

  private static boolean hasScript(List<StepView> steps) {
    return steps.stream()
        .anyMatch(
            step ->
                step.kind() == StepKind.SCRIPT
                    || step.scopes().values().stream().anyMatch(YamlLaunch::hasScript));
  }

  @Override
  public Optional<String> summary(RunResult<?> result) {
    return Confirmations.awaited(result);
  }
}
