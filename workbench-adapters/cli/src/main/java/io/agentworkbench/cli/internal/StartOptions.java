package io.agentworkbench.cli.internal;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that only a new run takes. A command that starts one has this as a mixin. */
public final class StartOptions {
  @Option(names = "--goal", paramLabel = "TEXT", description = "What the workflow is to achieve.")
  @Nullable String goal;

  @Option(
      names = "--input",
      paramLabel = "JSON",
      description = "The workflow's input; @FILE reads it from a file, - from standard input.")
  @Nullable String input;

  @Option(names = "--run-id", paramLabel = "ID", description = "A name for the run.")
  @Nullable String runId;

  @Option(
      names = "--dry-run",
      description = "Use placeholder answers. Runs no agent or command and writes nothing.")
  boolean dryRun;

  @Option(
      names = "--isolated",
      description = "Work in a private checkout, and deliver the change at the end.")
  boolean isolated;

  @Option(
      names = "--in-place",
      description = "Work in your own tree, also if the workflow would use a private checkout.")
  boolean inPlace;
}
