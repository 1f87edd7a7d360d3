package io.agentworkbench.benchmark;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Takes timings, prints them, and holds them to their targets. */
final class Score {
  /**
   * One round. It gives its own time in milliseconds, so that it can leave out preparing and
   * checking.
   */
  interface Round {
    double run() throws Exception;
  }

  final boolean quick;
  final Path folder;
  final List<String> missed = new ArrayList<>();

  Score(boolean quick, Path folder) {
    this.quick = quick;
    this.folder = folder;
  }

  /**
   * The median of each. They take turns, so that a change in the machine's speed hits all alike.
   */
  double[] medians(int warmUps, int rounds, Round... contenders) throws Exception {
    double[][] times = new double[contenders.length][quick ? Math.min(rounds, 3) : rounds];
    for (int round = quick ? -Math.ceilDiv(warmUps, 2) : -warmUps;
        round < times[0].length;
        round++) {
      for (int i = 0; i < contenders.length; i++) {
        System.gc();
        double time = contenders[i].run();
        if (round >= 0) {
          times[i][round] = time;
        }
      }
    }
    return Arrays.stream(times).mapToDouble(Quantiles.median()::compute).toArray();
  }

  /** Times the work, and refuses a wrong result, which could be had very quickly. */
  static double timed(Object expected, Callable<?> work) throws Exception {
    long start = System.nanoTime();
    Object result = work.call();
    double millis = (System.nanoTime() - start) / 1e6;
    require(expected, result);
    return millis;
  }

  static void require(Object expected, @Nullable Object result) {
    if (!expected.equals(result)) {
      throw new IllegalStateException("Expected " + expected + ", and got " + result);
    }
  }

  /** Whether this class's {@code main}, given a new folder, gets by with such a heap. */
  boolean passesInHeap(int megabytes, Class<?> main) throws IOException, InterruptedException {
    return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + megabytes + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                newFolder().toString())
            .inheritIO()
            .start()
            .waitFor()
        == 0;
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "part");
  }

  void figure(String what, double value, String unit) {
    System.out.printf(Locale.ROOT, "  %-52s %10.2f %s%n", what, value, unit);
  }

  void ratio(String what, double ratio, double most) {
    target(String.format(Locale.ROOT, "%s: %.3fx, at most %sx", what, ratio, most), ratio <= most);
  }

  void target(String what, boolean met) {
    System.out.println((met ? "  met     " : "  MISSED  ") + what);
    if (!met) {
      missed.add(what);
    }
  }
}
