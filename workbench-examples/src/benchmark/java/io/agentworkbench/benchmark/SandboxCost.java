package io.agentworkbench.benchmark;

import io.agentworkbench.StepKind;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.SandboxSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** What the sandbox adds to a call: a chain of commands in an isolated run, with it and without. */
final class SandboxCost {
  private static final int CALLS = 20;

  private SandboxCost() {}

  static void run(Score score) throws Exception {
    if (Workbench.sandboxProblem().isPresent()) {
      score.target("the sandbox works: " + Workbench.sandboxProblem().get(), false);
      return;
    }
    Path root = score.newFolder();
    Files.writeString(root.resolve("a"), "a");
    double[] times =
        score.medians(
            1,
            7,
            () -> call(score, root, SandboxSettings.Mode.OFF, Confinement.NONE),
            () -> call(score, root, SandboxSettings.Mode.AUTO, Confinement.BUBBLEWRAP));
    score.figure("a command without the sandbox", times[0], "ms");
    score.figure("a command in the sandbox", times[1], "ms");
    score.target("the sandbox adds at most 50 ms to a call", times[1] - times[0] <= 50);
  }

  private static double call(
      Score score, Path root, SandboxSettings.Mode mode, Confinement expected) throws Exception {
    Workflow<Integer, Integer> commands =
        Workflow.define(
            "commands",
            Integer.class,
            Integer.class,
            (flow, in) -> {
              for (int i = 0; i < CALLS; i++) {
                flow.command("command" + i, "true").mustSucceed();
              }
              return in;
            });
    try (Workbench workbench =
        Workbench.builder()
            .store(RunStores.journal(score.newFolder()))
            .workspace(root)
            .sandbox(SandboxSettings.builder().mode(mode).build())
            .build()) {
      RunResult<Integer> run = workbench.run(commands, 0, RunOptions.defaults().isolated());
      Score.require(RunStatus.COMPLETED, run.status());
      Score.require(Set.of(expected), run.confinement());
      List<Instant> starts =
          workbench.events(run.runId(), 0).stream()
              .filter(
                  entry ->
                      entry.event() instanceof Event.CallStarted call
                          && call.kind() == StepKind.COMMAND)
              .map(RunEvent::time)
              .toList();
      return Duration.between(starts.getFirst(), starts.getLast()).toNanos() / 1e6 / (CALLS - 1);
    }
  }
}
