package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.EventLines;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.RunEvent;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a run's events, whichever process drives it. */
@AutoService(Subcommand.class)
@Command(name = "logs", description = "Print what happened in a run, agents' activity included.")
public final class LogsCommand implements Subcommand.ReadOnly {
  private static final Duration POLL = Duration.ofMillis(250);

  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Keep printing until the run stops.")
  boolean follow;

  @Override
  public int run(Setup setup) throws InterruptedException {
    try (WorkbenchClient runs = setup.client()) {
      return print(runs, setup);
    }
  }

  private int print(WorkbenchClient runs, Setup setup) throws InterruptedException {
    EventLines words = new EventLines();
    ArrayNode events = JsonNodeFactory.instance.arrayNode();
    long seen = 0;
    while (true) {
      // Asked before reading, so that the events of a run that stops meanwhile are not missed.
      boolean live = follow && runs.isDriven(runId);
      for (RunEvent event : runs.events(runId, seen)) {
        seen = event.sequence();
        if (setup.json()) {
          events.add(event.toJson());
        } else {
          for (EventLines.Line line : words.of(event)) {
            if (!setup.shell().print(line(event, line))) {
              return Exit.OK;
            }
          }
        }
      }
      if (!live) {
        break;
      }
      Thread.sleep(POLL);
    }
    if (setup.json()) {
      setup.print(RunJson.of(runs.result(runId)).set("events", events), "");
    }
    return Exit.OK;
  }

  private static String line(RunEvent event, EventLines.Line line) {
    String mark = line.tone() == EventLines.Tone.HEADING ? "== " : "";
    return Text.time(event.time()) + "  " + mark + line.text();
  }
}
