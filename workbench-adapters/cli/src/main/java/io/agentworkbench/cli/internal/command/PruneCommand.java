package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Removes old runs from the store. */
@AutoService(Subcommand.class)
@Command(
    name = "prune",
    description =
        "Remove old runs that have ended and hold no only copy; with --dir, those of one workspace.")
public final class PruneCommand implements Subcommand {
  @Option(
      names = "--older-than",
      required = true,
      paramLabel = "AGE",
      description = "The time since a run's last event, such as 12h or 30d.")
  Duration age = Duration.ZERO;

  @Override
  public int run(Setup setup) {
    try (WorkbenchClient store = setup.client()) {
      List<String> pruned = store.prune(age, setup::covers);
      setup.print(
          Json.object().set("pruned", Shape.toJson(pruned)),
          "Removed " + PlainText.count(pruned.size(), "run") + Text.list(pruned));
      return Exit.OK;
    }
  }
}
