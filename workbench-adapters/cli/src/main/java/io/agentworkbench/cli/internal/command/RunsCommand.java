package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Command;

/** Lists the stored runs. A damaged one is named, and does not hide the others. */
@AutoService(Subcommand.class)
@Command(
    name = "runs",
    description = "List the runs, newest first; with --dir, those of one workspace.")
public final class RunsCommand implements Subcommand.ReadOnly {
  @Override
  public int run(Setup setup) throws IOException {
    ObjectNode json = Json.object();
    ArrayNode entries = json.putArray("runs");
    ArrayNode unreadable = json.putArray("unreadable");
    List<RunResult<?>> runs = new ArrayList<>();
    try (WorkbenchClient store = setup.client()) {
      for (String id : store.runIds()) {
        try {
          runs.add(store.result(id));
        } catch (WorkbenchException e) {
          unreadable.addObject().put("runId", id).put("error", e.getMessage());
          setup.shell().note("Run " + id + " cannot be read: " + e.getMessage());
        }
      }
    }
    runs.removeIf(run -> !setup.covers(run));
    runs.sort(Comparator.<RunResult<?>, Instant>comparing(RunResult::started).reversed());
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("RUN", "STATUS", "WORKFLOW", "UPDATED", "CALLS", "COST", "WORKSPACE"));
    for (RunResult<?> run : runs) {
      entries.add(RunJson.brief(run).<ObjectNode>set("questions", Shape.toJson(run.questions())));
      rows.add(row(run));
    }
    setup.print(json, runs.isEmpty() ? none(setup) : Text.table(rows));
    return Exit.OK;
  }

  private static String none(Setup setup) {
    return "There are no runs%s %s."
        .formatted(
            setup.givenDir().map(dir -> " of " + dir).orElse(""),
            setup.cluster().isPresent() ? "on that cluster" : "in " + setup.state());
  }

  private static List<String> row(RunResult<?> run) {
    return List.of(
        run.runId(),
        run.status() + (run.dryRun() ? " (dry run)" : ""),
        run.workflow(),
        Text.duration(Duration.between(run.updated(), Instant.now())) + " ago",
        String.valueOf(run.spend().calls()),
        Text.cost(run.spend()),
        run.workspace().map(Path::toString).orElse(""));
  }
}
