package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Removes one run, also one that prune would keep. */
@AutoService(Subcommand.class)
@Command(
    name = "delete",
    description = "Remove a run, with its undelivered change and its copies of your files.")
public final class DeleteCommand implements Subcommand {
  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Override
  public int run(Setup setup) {
    try (WorkbenchClient store = setup.client()) {
      store.delete(runId);
      setup.print(Json.object().put("deleted", runId), "Removed run " + runId + ".");
      return Exit.OK;
    }
  }
}
