package io.agentworkbench.cli.internal.command;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.workspace.FileChange;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows a run's change. */
@AutoService(Subcommand.class)
@Command(name = "diff", description = "Show a run's change as a patch, delivered or not.")
public final class DiffCommand implements Subcommand.ReadOnly {
  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Override
  public int run(Setup setup) {
    try (WorkbenchClient store = setup.client()) {
      List<FileChange> changes = store.changes(runId);
      if (changes.isEmpty()) {
        setup.shell().note("Run " + runId + " has changed nothing.");
      }
      setup.print(
          RunJson.brief(store.result(runId)).set("changes", Shape.toJson(changes)),
          changes.stream().map(FileChange::patch).collect(joining()).replaceFirst("\n\\z", ""));
      return Exit.OK;
    }
  }
}
