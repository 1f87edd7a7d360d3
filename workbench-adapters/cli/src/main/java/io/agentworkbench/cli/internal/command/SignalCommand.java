package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.TypedValues;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends a run a signal that its workflow waits for, now or later. */
@AutoService(Subcommand.class)
@Command(name = "signal", description = "Send a run a signal that its workflow waits for.")
public final class SignalCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Parameters(index = "1", paramLabel = "NAME", description = "The signal's name.")
  String name = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "VALUE",
      description = "Text, or JSON if the signal has another type. Empty text by default.")
  String value = "";

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "A signal that is sent again with this key counts once.")
  @Nullable String key;

  @Override
  public int run(Setup setup) {
    try (WorkbenchClient runs = setup.client()) {
      Optional<JsonNode> schema =
          runs.events(runId, 0).reversed().stream()
              .flatMap(
                  entry ->
                      entry.event() instanceof Event.SignalDeclared declared
                              && declared.name().equals(name)
                          ? Stream.of(declared.schema())
                          : Stream.<JsonNode>empty())
              .findFirst();
      boolean live = setup.cluster().isPresent() || runs.isDriven(runId);
      boolean first =
          runs.signal(
              runId,
              name,
              TypedValues.read(schema, value),
              key != null ? key : UUID.randomUUID().toString());
      RunResult<?> run = runs.result(runId);
      String next =
          live
              ? "The run goes on."
              : RunText.goOn(run, setup, "Unless a process waits with the run, go on with");
      setup.print(
          RunJson.of(run).put("signal", name).put("repeat", !first),
          first
              ? "Signal %s: sent. %s".formatted(Text.line(name, 100), next)
              : "Signal %s: the run already has the one with this key."
                  .formatted(Text.line(name, 100)));
      return Exit.OK;
    }
  }
}
