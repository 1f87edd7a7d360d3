package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Gives a run's agents a note, whichever process drives it. */
@AutoService(Subcommand.class)
@Command(name = "steer", description = "Tell the agents of a run something while it goes on.")
public final class SteerCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Parameters(
      index = "1",
      paramLabel = "TEXT",
      description = "The note. Agents at work and all later ones get it.")
  String text = "";

  @Override
  public int run(Setup setup) {
    try (WorkbenchClient runs = setup.client()) {
      int number;
      try {
        number = runs.steer(runId, setup.shell().user(), text);
      } catch (ConflictException ended) {
        throw new WorkbenchException(ended.getMessage() + advice(runs.result(runId), setup), ended);
      }
      RunResult<?> run = runs.result(runId);
      String next =
          switch (run.status()) {
            case RUNNING -> "Agents at work get it now, and later ones in their prompts.";
            case SUSPENDED -> "The next agent gets it. To go on: " + setup.command("resume", runId);
            case WAITING ->
                "The run waits, and any agent that works after that gets it."
                    + toRevise(run, setup);
            default -> "The run has just stopped as " + run.status() + ".";
          };
      setup.print(RunJson.of(run).put("note", number), "Note " + number + " is recorded. " + next);
      return Exit.OK;
    }
  }

  private String advice(RunResult<?> run, Setup setup) {
    String resume = "\n  " + setup.command("resume", runId, "--note", "TEXT");
    if (run.status() != RunStatus.COMPLETED) {
      return resume;
    }
    boolean amendable =
        run.taskValues().stream().anyMatch(task -> task.action().equals(RunResult.AMENDMENT));
    return resume
        + " --from STEP"
        + (amendable
            ? "\nOr, to keep its finished work: " + setup.command("amend", runId, "TEXT")
            : "");
  }

  /** An approval is often the last step, and then the note would reach nobody. */
  private String toRevise(RunResult<?> run, Setup setup) {
    return run.questions().stream().anyMatch(Question::approval)
        ? "\nIt changes nothing in what you are asked to approve. To ask for changes there: "
            + setup.command("reject", runId, "--reason", "TEXT")
        : "";
  }
}
