package io.agentworkbench.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.SandboxSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;

/** The time until a private checkout of 50,000 files with 1 GB of dependencies is ready. */
final class CheckoutStart {
  private static final int DEPENDENCIES = 25_000;
  private static final int LARGE_FILE = 100 << 20;

  private static final Workflow<Integer, Integer> LOOK =
      Workflow.define(
          "look",
          Integer.class,
          Integer.class,
          (flow, in) -> {
            flow.command("look", "test", "-s", "node_modules/p0/0.js").mustSucceed();
            return in;
          });

  private CheckoutStart() {}

  static void run(Score score) throws Exception {
    if (Workbench.sandboxProblem().isPresent()) {
      score.target("the sandbox works: " + Workbench.sandboxProblem().get(), false);
      return;
    }
    Path root = WorkspaceCheck.repository(score.newFolder());
    Files.writeString(root.resolve(".git/info/exclude"), "node_modules\n");
    byte[] content = new byte[1_000_000_000 / DEPENDENCIES];
    Random random = new Random(1);
    for (int i = 0; i < DEPENDENCIES; i++) {
      random.nextBytes(content);
      Path folder = Files.createDirectories(root.resolve("node_modules/p" + i / 25));
      Files.write(folder.resolve(i + ".js"), content);
    }
    double[] times =
        score.medians(
            0,
            score.quick ? 1 : 3,
            () ->
                program(score, "git", "-C", root.toString(), "worktree", "add", "-qf", "--detach"),
            () -> ready(score, root, SandboxSettings.Mode.AUTO),
            () -> program(score, "cp", "-a", root.toString()),
            () -> ready(score, root, SandboxSettings.Mode.OFF));
    score.figure("git worktree add", times[0], "ms");
    score.figure("a checkout with the sandbox", times[1], "ms");
    score.figure("a plain copy", times[2], "ms");
    score.figure("a checkout without the sandbox", times[3], "ms");
    score.ratio("with the sandbox, against git worktree add", times[1] / times[0], 1.5);
    score.ratio("without it, against a plain copy", times[3] / times[2], 1.5);

    score.ratio(
        "a large untracked file, as stored in place",
        stored(score, RunOptions.defaults().inPlace(), false),
        1.01);
    score.ratio(
        "the same while an isolated run waits",
        stored(score, RunOptions.defaults().isolated(), true),
        1.01);
    score.ratio(
        "the same once it has completed",
        stored(score, RunOptions.defaults().isolated(), false),
        1.01);
  }

  /** Times a program whose last argument is the folder that it makes. */
  private static double program(Score score, String... command) throws Exception {
    Path folder = score.newFolder();
    ProcessBuilder process = new ProcessBuilder(command).inheritIO();
    process.command().add(folder.resolve("made").toString());
    double millis = Score.timed(0, () -> process.start().waitFor());
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    return millis;
  }

  /** From the run's start to that of its first call. */
  private static double ready(Score score, Path root, SandboxSettings.Mode mode)
      throws IOException {
    try (Workbench workbench =
        Workbench.builder()
            .store(RunStores.journal(score.newFolder()))
            .workspace(root)
            .sandbox(SandboxSettings.builder().mode(mode).build())
            .build()) {
      RunResult<Integer> run = workbench.run(LOOK, 0, RunOptions.defaults().isolated());
      Score.require(RunStatus.COMPLETED, run.status());
      return workbench.events(run.runId(), 0).stream()
          .filter(entry -> entry.event() instanceof Event.CallStarted)
          .map(entry -> WorkspaceCheck.millis(run.started(), entry.time()))
          .findFirst()
          .orElseThrow();
    }
  }

  /** The size of a run's folder, in multiples of a file that cannot be compressed. */
  private static double stored(Score score, RunOptions options, boolean waits) throws Exception {
    Path root = score.newFolder();
    WorkspaceCheck.git(root, "init", "-q");
    byte[] content = new byte[LARGE_FILE];
    new Random(1).nextBytes(content);
    Files.write(root.resolve("large"), content);
    Path state = score.newFolder();
    try (Workbench workbench =
        Workbench.builder().store(RunStores.journal(state)).workspace(root).build()) {
      Workflow<Integer, Integer> idle =
          Workflow.define(
              "idle",
              Integer.class,
              Integer.class,
              (flow, in) -> {
                if (waits) {
                  flow.approval("go");
                }
                return in;
              });
      Score.require(
          waits ? RunStatus.WAITING : RunStatus.COMPLETED,
          workbench.run(idle, 0, options).status());
    }
    try (Stream<Path> files = Files.walk(state)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum()
          / (double) LARGE_FILE;
    }
  }
}
