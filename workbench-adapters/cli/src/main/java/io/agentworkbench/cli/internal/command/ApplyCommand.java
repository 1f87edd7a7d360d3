package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.internal.Blocked;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RelayOptions;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunResult;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes the change of a run that has not delivered it. */
@AutoService(Subcommand.class)
@Command(
    name = "apply",
    description = "Merge a run's change from its private checkout into your tree, unverified.")
public final class ApplyCommand implements Subcommand {
  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Option(
      names = "--force",
      description = "Also if it removes lines that exist only in your uncommitted work.")
  boolean force;

  @Override
  public int run(Setup setup) {
    try (WorkbenchClient store = setup.client()) {
      RunResult<?> run = store.result(runId);
      RelayOptions.requireTerminal(setup, run, "apply", runId);
      List<String> applied;
      try {
        applied = force ? store.forceApply(runId) : store.apply(runId);
      } catch (ConflictException e) {
        throw run.checkout().isPresent() ? new Blocked(e) : e;
      }
      setup.print(
          RunJson.brief(run).put("verified", false).set("applied", Shape.toJson(applied)),
          applied.isEmpty()
              ? "Run " + runId + " has nothing left to deliver."
              : "Applied %s, unverified and not committed%s\nNo check has run on the result."
                  .formatted(PlainText.count(applied.size(), "file"), Text.list(applied)));
      return Exit.OK;
    }
  }
}
