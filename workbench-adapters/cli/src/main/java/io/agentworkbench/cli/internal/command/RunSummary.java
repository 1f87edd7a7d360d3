package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.List;
import java.util.Optional;

/**
 * What its workflow says of a stored run.
 *
 * @param json the run for {@code --json}, with any further keys such as a verdict
 */
record RunSummary(Optional<String> summary, ObjectNode json, List<RunText.Advice> next) {
  /** The usual words, unless the run has stopped and its workflow can still be loaded. */
  static RunSummary of(RunResult<?> run, Setup given) {
    RunSummary usual = new RunSummary(Optional.empty(), RunJson.of(run), RunText.next(run, given));
    Setup setup = given.resuming(run);
    if (run.status() == RunStatus.RUNNING
        || run.status() == RunStatus.SUSPENDED
        || setup.reference().isEmpty()) {
      return usual;
    }
    try {
      Launchable launchable = Workflows.find(setup.reference().get(), setup).launchable();
      ObjectNode json = RunJson.of(run);
      launchable.describe(run, json);
      return new RunSummary(launchable.summary(run), json, launchable.next(run, setup));
    } catch (WorkbenchException | IllegalArgumentException goneOrChanged) {
      return usual;
    }
  }
}
