package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.engine.view.Mermaid;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.RunResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a workflow, or a run with its states, as Mermaid. */
@AutoService(Subcommand.class)
@Command(name = "graph", description = "Print a workflow or a run as a Mermaid flowchart.")
public final class GraphCommand implements Subcommand.ReadOnly, Subcommand.WithUnlistedRunOptions {
  @Parameters(arity = "0..1", paramLabel = "NAME|FILE", description = "The workflow.")
  @Nullable String workflow;

  @Option(names = "--run", paramLabel = "RUN", description = "Draw this run, with its states.")
  @Nullable String runId;

  @Option(names = "--depth", paramLabel = "N", description = "Draw only this many levels of steps.")
  int depth = Integer.MAX_VALUE;

  @Override
  public int run(Setup setup) {
    if (depth < 1) {
      throw new WorkbenchException("--depth must be 1 or more.");
    }
    if (workflow != null && runId == null) {
      Workflow<?, ?> definition = Workflows.find(workflow, setup).launchable().outline();
      return print(
          setup, Json.object().put("workflow", definition.name()), Mermaid.of(definition, depth));
    }
    if (workflow == null && runId != null) {
      try (WorkbenchClient store = setup.client()) {
        RunResult<?> run = store.result(runId);
        return print(
            setup, RunJson.of(run), Mermaid.of(store.events(runId, 0), run.status(), depth));
      }
    }
    throw new WorkbenchException("Give either a workflow's name or file, or --run RUN.");
  }

  private static int print(Setup setup, ObjectNode json, String chart) {
    setup.print(json.put("mermaid", chart), chart.stripTrailing());
    return Exit.OK;
  }
}
