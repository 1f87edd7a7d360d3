package io.agentworkbench.cli.internal.definitions;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.StartOptions;
import io.agentworkbench.cli.internal.Subcommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Matches a message to an intent, and starts its workflow. */
@AutoService(Subcommand.class)
@Command(name = "say", description = "Say what you want, and start the workflow that matches.")
public final class SayCommand implements Subcommand.WithRunOptions {
  @Parameters(paramLabel = "MESSAGE", description = "Such as \"write a brief\".")
  List<String> words = new ArrayList<>();

  @Option(names = "--rules-only", description = "Match by the intents' examples, and ask no model.")
  boolean rulesOnly;

  @Mixin StartOptions start = new StartOptions();

  @Override
  public int run(Setup setup) throws IOException, InterruptedException {
    return SayAndPlan.run(
        setup,
        rulesOnly ? SayAndPlan.SAY_BY_RULE : SayAndPlan.SAY,
        String.join(" ", words),
        result -> {});
  }
}
