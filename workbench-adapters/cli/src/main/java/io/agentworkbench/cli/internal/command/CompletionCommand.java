package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Cli;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.internal.json.Json;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** Prints the script with which a shell completes commands and options. */
@AutoService(Subcommand.class)
@Command(
    name = "completion",
    description = {
      "Print a script that completes commands and options in bash and zsh.",
      "Add to ~/.bashrc or ~/.zshrc: eval \"$$(workbench completion)\""
    })
public final class CompletionCommand implements Subcommand.ReadOnly {
  @Override
  public int run(Setup setup) {
    String script = AutoComplete.bash("workbench", Cli.allCommands(setup.shell()));
    setup.print(Json.object().put("script", script), script);
    return Exit.OK;
  }
}
