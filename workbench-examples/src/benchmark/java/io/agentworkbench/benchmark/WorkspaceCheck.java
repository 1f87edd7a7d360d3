package io.agentworkbench.benchmark;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * The time from an agent's answer to its record, in which a repository of 50,000 files is checked.
 */
final class WorkspaceCheck {
  private static final int FILES = 50_000;
  private static final String EDITED = "m0/p0/File0.java";

  private WorkspaceCheck() {}

  static void run(Score score) throws Exception {
    Path root = repository(score.newFolder());
    int rounds = score.quick ? 5 : 15;
    Workflow<Integer, Integer> edits =
        Workflow.define(
            "edits",
            Integer.class,
            Integer.class,
            (flow, in) -> {
              for (int i = 0; i < rounds; i++) {
                flow.agent("edit" + i).prompt("Edit.").mayWrite(EDITED);
              }
              return in;
            });
    List<Double> status = new ArrayList<>();
    Queue<Instant> answered = new ArrayDeque<>();
    Ours.Model model =
        request -> {
          Files.writeString(root.resolve(EDITED), request.step());
          Instant start = Instant.now();
          git(root, "--no-optional-locks", "status", "--porcelain");
          status.add(millis(start, Instant.now()));
          answered.add(Instant.now());
          return "done";
        };
    try (Workbench workbench =
        Ours.engine(RunStores.journal(score.newFolder()), model).workspace(root).build()) {
      RunResult<Integer> run = workbench.run(edits, 0);
      Score.require(RunStatus.COMPLETED, run.status());
      List<RunEvent> events = workbench.events(run.runId(), 0);
      double check =
          Quantiles.median()
              .compute(
                  events.stream()
                      .filter(entry -> entry.event() instanceof Event.CallFinished)
                      .map(entry -> millis(answered.remove(), entry.time()))
                      .toList());
      score.figure("git status", Quantiles.median().compute(status), "ms");
      score.figure("Workbench's check after an agent", check, "ms");
      score.figure(
          "opening the workspace, once a run", millis(run.started(), events.get(1).time()), "ms");
      score.ratio(
          "the workspace check against git status", check / Quantiles.median().compute(status), 3);
    }
  }

  static Path repository(Path root) throws IOException, InterruptedException {
    // Git reads again a file that is as young as its index, which no real checkout's files are.
    FileTime yesterday = FileTime.from(Instant.now().minus(Duration.ofDays(1)));
    for (int i = 0; i < FILES; i++) {
      Path file =
          Files.createDirectories(root.resolve("m" + i / 1000 + "/p" + i / 20))
              .resolve("File" + i + ".java");
      Files.setLastModifiedTime(
          Files.writeString(file, ("// line of " + i + "\n").repeat(60)), yesterday);
    }
    git(root, "init", "-q");
    git(root, "-c", "core.bigFileThreshold=1", "add", "-A");
    git(
        root,
        "-c",
        "user.name=Benchmark",
        "-c",
        "user.email=benchmark@example.com",
        "-c",
        "gc.auto=0",
        "commit",
        "-qm",
        "Start");
    return root;
  }

  static void git(Path root, String... arguments) throws IOException, InterruptedException {
    Score.require(
        0,
        new ProcessBuilder(Lists.asList("git", arguments))
            .directory(root.toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start()
            .waitFor());
  }

  static double millis(Instant from, Instant to) {
    return Duration.between(from, to).toNanos() / 1e6;
  }
}
