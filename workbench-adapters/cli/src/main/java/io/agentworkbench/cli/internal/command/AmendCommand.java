package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.engine.ResumeOptions;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Reopens a completed run with a request for changes. */
@AutoService(Subcommand.class)
@Command(name = "amend", description = "Have a completed run of develop changed further.")
public final class AmendCommand implements Subcommand.WithRunOptions {
  @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Parameters(index = "1", paramLabel = "TEXT", description = "What should change.")
  String request = "";

  @Override
  public int run(Setup setup) throws IOException, InterruptedException {
    ResumeCommand resume = new ResumeCommand();
    resume.runId = runId;
    return resume.run(setup, run -> ResumeOptions.defaults().amending(run, request));
  }
}
