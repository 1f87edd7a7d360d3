package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.ClusterRuns;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.temporal.TemporalSettings;
import io.agentworkbench.temporal.TemporalWorker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Serves a cluster's runs on this machine, until it is told to stop. */
@AutoService(Subcommand.class)
@Command(name = "worker", description = "Serve workflows for a Temporal cluster; needs --temporal.")
public final class WorkerCommand implements Subcommand.WithRunOptions {
  @Parameters(arity = "1..*", paramLabel = "NAME|FILE", description = "The workflows to serve.")
  List<String> workflows = new ArrayList<>();

  @Override
  public int run(Setup setup) throws IOException {
    TemporalSettings settings =
        setup
            .cluster()
            .orElseThrow(
                () -> new WorkbenchException("Name the server with --temporal HOST:PORT."));
    for (String option : setup.remembered()) {
      if (option.startsWith("--max-") || option.startsWith("--timeout=")) {
        throw new WorkbenchException(
            "Each run brings its own limits. Give %s to `run`."
                .formatted(option.substring(0, option.indexOf('='))));
      }
    }
    setup.requireStateOutsideWorkspace();
    List<Workflows.Found> served =
        workflows.stream().map(name -> Workflows.find(name, setup)).toList();
    WorkbenchBuilder engine =
        Engines.builder(setup, served.stream().map(Workflows.Found::launchable).toList());
    for (Workflows.Found found : served) {
      engine.register(ClusterRuns.pinned(found, setup));
    }
    CompletableFuture<Void> stop = setup.shell().interruption();
    TemporalWorker worker = TemporalWorker.start(settings, engine);
    try (worker) {
      setup
          .shell()
          .note(
              "Serving "
                  + String.join(", ", workflows)
                  + " in "
                  + setup.dir()
                  + ". Ctrl-C stops this worker; its runs go on elsewhere or wait.");
      stop.join();
    }
    return Exit.OK;
  }
}
