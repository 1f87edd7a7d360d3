package io.agentworkbench.benchmark;

import com.google.common.base.Splitter;
import io.agentworkbench.Reply;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The calls and prompt bytes of {@link DevelopTasks}, beside those of 0.1.0 in a JVM of its own.
 */
final class DevelopCost {
  private DevelopCost() {}

  static void run(Score score) throws Exception {
    Process release =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("benchmark.release"),
                "workbench-examples/src/benchmark/java/io/agentworkbench/benchmark/DevelopTasks.java",
                score.newFolder().toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<String> lines = release.inputReader(StandardCharsets.UTF_8).lines().toList();
    Score.require(0, release.waitFor());
    Score.require(2 * DevelopTasks.Task.values().length, lines.size());
    for (String line : lines) {
      List<String> fields = Splitter.on(' ').splitToList(line);
      DevelopTasks.Task task = DevelopTasks.Task.valueOf(fields.get(0));
      boolean sessions = Boolean.parseBoolean(fields.get(1));
      var before =
          new DevelopTasks.Cost(Integer.parseInt(fields.get(2)), Long.parseLong(fields.get(3)));
      DevelopTasks.Cost now =
          DevelopTasks.measure(
              task,
              sessions,
              score.newFolder(),
              (workbench, develop, request) -> {
                DevelopTasks.reply(workbench, develop, Reply.approve("dana"));
                workbench.amend(develop, "run", request).await();
              });
      String what =
          task.name().toLowerCase(Locale.ROOT).replace('_', ' ')
              + (sessions ? ", with sessions" : ", without sessions");
      boolean amended = task == DevelopTasks.Task.AMENDED_FEATURE;
      score.target(
          "%s: %d calls, against %d".formatted(what, now.calls(), before.calls()),
          now.calls() <= before.calls());
      score.target(
          String.format(
              Locale.ROOT,
              "%s: %,d bytes, against %,d: %.3fx, at most %s",
              what,
              now.bytes(),
              before.bytes(),
              (double) now.bytes() / before.bytes(),
              amended ? "two thirds" : "as many"),
          now.bytes() * 3 <= before.bytes() * (amended ? 2 : 3));
    }
  }
}
