package io.agentworkbench.benchmark;

import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.agents.CodingAgents;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;

/** Agent programs that print far more than is usual: as their answer, and as diagnostics. */
final class LargeOutput {
  private static final int ANSWER = 30_000_000;
  private static final int HEAP_MB = 300;
  private static final int LINES = 2_000_000;
  private static final String LONG_ANSWER =
      "cat >/dev/null; printf '{\"text\": \"'; head -c %d /dev/zero | tr '\\0' a; echo '\"}'"
          .replace("%d", String.valueOf(ANSWER));
  private static final String NOISE = "yes " + "x".repeat(99) + " | head -n " + LINES;

  /** The lengths of the answers of so many agents at once. */
  private static final Workflow<Integer, Integer> ASK =
      Workflow.define(
          "ask",
          Integer.class,
          Integer.class,
          (flow, count) -> {
            Ref<List<String>> answers =
                flow.pipeline(
                    "items",
                    count.map(Ours::numbers),
                    (each, item) -> each.agent("work").prompt("Work.").with("item", item));
            return answers.map(all -> all.stream().mapToInt(String::length).sum());
          });

  private LargeOutput() {}

  static void run(Score score) throws Exception {
    score.target(
        "two answers of 30 MB at once fit a heap of " + HEAP_MB + " MB",
        score.passesInHeap(HEAP_MB, LargeOutput.class));
    try (Workbench workbench =
        engine(score.newFolder(), "cat >/dev/null; " + NOISE + " >&2; echo '{\"text\": \"ok\"}'")) {
      double[] times =
          score.medians(
              1,
              5,
              () -> Score.timed((long) LINES, LargeOutput::readNoise),
              () -> Ours.timed(workbench, ASK, 1, 2));
      score.figure("200 MB of lines, read by a BufferedReader", times[0], "ms");
      score.figure("the same as an agent's standard error", times[1], "ms");
      score.ratio("standard error against the reader", times[1] / times[0], 5);
    }
  }

  public static void main(String[] arguments) {
    try (Workbench workbench = engine(Path.of(arguments[0]), LONG_ANSWER)) {
      Score.require(2 * ANSWER, workbench.run(ASK, 2).output());
    }
  }

  private static long readNoise() throws Exception {
    try (BufferedReader lines = new ProcessBuilder("sh", "-c", NOISE).start().inputReader()) {
      return lines.lines().count();
    }
  }

  private static Workbench engine(Path state, String script) {
    return Workbench.builder()
        .store(RunStores.journal(state))
        .runtime(CodingAgents.exec("sh", "-c", script).build())
        .build();
  }
}
