package io.agentworkbench.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the named benchmarks, or all, and exits with 1 if any misses its target. */
public final class Main {
  private interface Benchmark {
    void run(Score score) throws Exception;
  }

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, Benchmark> all = new LinkedHashMap<>();
    all.put("chains", Chains::run);
    all.put("fan-out", FanOut::run);
    all.put("durable", DurableChain::run);
    all.put("postgres", PostgresSteps::run);
    all.put("pipeline", SkewedPipeline::run);
    all.put("waiting", WaitingAgents::run);
    all.put("large-output", LargeOutput::run);
    all.put("resume", Resume::run);
    all.put("first-page", FirstPage::run);
    all.put("postgres-first-page", FirstPage::inPostgres);
    all.put("workspace", WorkspaceCheck::run);
    all.put("checkout", CheckoutStart::run);
    all.put("sandbox", SandboxCost::run);
    all.put("pages", PageOpening::run);
    all.put("command", CommandStart::run);
    all.put("cheats", Cheats::run);
    all.put("develop", DevelopCost::run);

    List<String> names = new ArrayList<>(List.of(arguments));
    boolean quick = names.remove("--quick");
    if (!all.keySet().containsAll(names)) {
      System.err.println(
          "Usage: bin/benchmark [--quick] [NAME]..., where NAME is one of " + all.keySet());
      System.exit(2);
    }
    System.out.printf(
        "Java %s, %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
    Score score =
        new Score(
            quick,
            Files.createTempDirectory(Path.of(System.getProperty("benchmark.folder")), "scratch"));
    try {
      for (String name : names.isEmpty() ? all.keySet() : names) {
        System.out.println("\n" + name);
        requireNonNull(all.get(name)).run(score);
      }
    } finally {
      MoreFiles.deleteRecursively(score.folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    System.out.println(
        score.missed.isEmpty()
            ? "\nEvery target is met."
            : "\nMissed: " + String.join("; ", score.missed));
    System.exit(score.missed.isEmpty() ? 0 : 1);
  }
}
