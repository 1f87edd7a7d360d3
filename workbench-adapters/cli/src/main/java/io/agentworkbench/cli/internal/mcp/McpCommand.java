package io.agentworkbench.cli.internal.mcp;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.mcp.WorkflowServer;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Serves the workspace's workflows to a coding agent, under the options that the person gives. */
@AutoService(Subcommand.class)
@Command(name = "mcp", description = "Serve the workflows over MCP on standard input and output.")
public final class McpCommand implements Subcommand.WithRunOptions {
  @Option(
      names = "--max-starts",
      paramLabel = "N",
      description = "How often the model may start or resume a run; 25 by default.")
  @Nullable Integer maxStarts;

  @Override
  public int run(Setup setup) {

    Shell shell = setup.shell();
    // So that the model's shell tool, which has no terminal, cannot approve in the person's place.
    Setup relayed = setup.withDefaults("--relayed=true");
    WorkflowServer server =
        WorkflowServer.of(person -> new CommandHost(relayed, person)).withPerson(shell.user());
    if (maxStarts != null) {
      server = server.withMaxStarts(maxStarts);
    }
    // Clients end their servers with a signal too. That suspends runs, where Ctrl-C at run cancels.
    CompletableFuture<Void> stopping =
        shell.interruption().thenRun(Thread.currentThread()::interrupt);
    PrintStream standardOutput = System.out;
    System.setOut(System.err);
    try {
      server.serve(shell.in(), shell.out());
    } finally {
      System.setOut(standardOutput);
      stopping.cancel(false);
      Thread.interrupted();
    }
    return Exit.OK;
  }
}
