package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Inputs;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.StartOptions;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Starts a run, or lists what could be started. */
@AutoService(Subcommand.class)
@Command(name = "run", description = "Run a workflow; without a name, list the workflows.")
public final class RunCommand implements Subcommand.WithRunOptions {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAME|FILE",
      description = "A ready-made or project workflow, or a .yaml, .md or .js file.")
  @Nullable String workflow;

  @Mixin StartOptions start = new StartOptions();

  @Override
  public int run(Setup setup) throws IOException, InterruptedException {
    if (workflow != null) {
      return Runner.run(setup, workflow);
    }
    ObjectNode json = Json.object();
    ArrayNode entries = json.putArray("workflows");
    List<List<String>> rows = new ArrayList<>();
    Workflows.list(setup)
        .forEach(
            (name, description) -> {
              entries.addObject().put("name", name).put("description", description);
              rows.add(List.of(name, Text.line(description, 120)));
            });
    if (setup.goal().isPresent() || Inputs.given(setup).isPresent()) {
      throw new WorkbenchException(
          "Name the workflow to run:\n" + Text.indent(Text.table(rows), 2));
    }
    setup.print(json, Text.table(rows));
    return Exit.OK;
  }

  /** So that an agent can try a workflow that it has written. */
  @Override
  public boolean openToRuns(Setup setup) {
    return workflow == null || setup.dryRun();
  }
}
