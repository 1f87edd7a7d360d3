package io.agentworkbench.cli.internal;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.RunResult;
import picocli.CommandLine.Option;

/** Marks a run that a coding agent drives for its user, so that the agent cannot approve it. */
@AutoService(OptionGroup.class)
public final class RelayOptions implements OptionGroup {
  @Option(
      names = "--relayed",
      description = "An agent relays this run: take its approvals only at a terminal.")
  boolean relayed;

  /** An agent's shell tool has no terminal, and its user has one. */
  public static void requireTerminal(Setup setup, RunResult<?> run, String... command) {
    if (setup.resuming(run).options(RelayOptions::new).relayed && !setup.shell().hasKeyboard()) {
      throw new WorkbenchException(
          "An agent relays run %s, so only its user can do this, in a terminal of their own: %s"
              .formatted(run.runId(), setup.command(command)));
    }
  }
}
