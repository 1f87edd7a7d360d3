package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.NextTry;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.time.Duration;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Stops a run, whichever process drives it, and waits to see that it has stopped. */
@AutoService(Subcommand.class)
@Command(name = "cancel", description = "Stop a run and its agents. It can be resumed.")
public final class CancelCommand implements Subcommand {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Override
  public int run(Setup setup) throws InterruptedException {
    RunResult<?> run;
    try (WorkbenchClient runs = setup.cluster().isPresent() ? setup.client() : engine(setup)) {
      runs.cancel(runId);
      run = awaitStop(runs);
    }
    boolean calledOff = setup.cluster().isEmpty() && NextTry.callOff(run, setup.store());
    setup.print(
        RunJson.of(run),
        switch (run.status()) {
          case CANCELLED ->
              "Run %s is CANCELLED. %s"
                  .formatted(runId, RunText.goOn(run, setup, "To go on where it stopped"));
          case RUNNING -> "Run " + runId + " has been asked to stop, but has not yet.";
          default ->
              "Run %s had already stopped as %s.%s"
                  .formatted(
                      runId,
                      run.status(),
                      calledOff ? " It will not be tried again by itself." : "");
        });
    return run.status() == RunStatus.RUNNING ? Exit.FAILED : Exit.OK;
  }

  /** Knows the run's workflow if that can still be loaded, so that its reports say CANCELLED. */
  private WorkbenchClient engine(Setup setup) {
    try (WorkbenchClient runs = setup.client()) {
      RunResult<?> run = runs.result(runId);
      Setup own = setup.resuming(run);
      Launchable launchable = Workflows.of(run, own).launchable();
      return Engines.builder(own, launchable)
          .register(launchable.workflow())
          .wakeStoredRuns(false)
          .build();
    } catch (WorkbenchException goneOrBroken) {
      return setup.client();
    }
  }

  private RunResult<?> awaitStop(WorkbenchClient runs) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    try {
      while (runs.isDriven(runId) && Instant.now().isBefore(deadline)) {
        Thread.sleep(POLL);
      }
      return runs.result(runId);
    } catch (WorkbenchException e) {
      throw new WorkbenchException(
          "Run " + runId + " has been asked to stop, and that request stands. " + e.getMessage(),
          e);
    }
  }
}
