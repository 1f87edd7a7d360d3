package io.agentworkbench.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Whole starts of {@code bin/workbench}, beside a Java program that only prints a line. */
final class CommandStart {
  private static final int RUNS = 10;

  private CommandStart() {}

  static final class Line {
    private Line() {}

    public static void main(String[] arguments) {
      System.out.println("A line.");
    }
  }

  static void run(Score score) throws Exception {
    Path project = score.newFolder();
    Path state = score.newFolder();
    Files.writeString(
        project.resolve("ask.yaml"), "name: ask\nsteps: [agent: Plan., approval: Go on.]\n");
    for (int i = 0; i < RUNS; i++) {
      String agent = "cat >/dev/null; echo '{\"text\": \"A plan.\"}'";
      workbench(
          4,
          state,
          "run",
          project + "/ask.yaml",
          "--dir=" + project,
          "--exec",
          agent,
          "--run-id=r" + i);
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes =
        Path.of(Line.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    AtomicInteger approved = new AtomicInteger();
    double[] times =
        score.medians(
            1,
            RUNS - 1,
            () -> time(0, List.of(java, "-cp", classes, Line.class.getName())),
            () -> workbench(0, state, "runs"),
            () -> workbench(0, state, "approve", "r" + approved.getAndIncrement()));
    score.figure("a Java program that prints a line", times[0], "ms");
    score.figure("workbench runs, with " + RUNS + " runs", times[1], "ms");
    score.figure("workbench approve", times[2], "ms");
    score.ratio("runs against the line", times[1] / times[0], 10);
    score.ratio("approve against the line", times[2] / times[0], 10);
  }

  private static double workbench(int exit, Path state, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("bin/workbench"));
    command.addAll(List.of(arguments));
    command.add("--state=" + state);
    return time(exit, command);
  }

  private static double time(int exit, List<String> command) throws Exception {
    ProcessBuilder process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    return Score.timed(exit, () -> process.start().waitFor());
  }
}
