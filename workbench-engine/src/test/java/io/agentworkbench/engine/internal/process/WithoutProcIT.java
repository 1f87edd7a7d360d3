package io.agentworkbench.engine.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Runs the process tests again as on macOS: no {@code setsid} is on the PATH, and the engine finds
 * no {@code /proc}. The JVM and {@code ps} still read the real one, where on macOS they ask the
 * kernel.
 */
class WithoutProcIT {
  @Test
  void theProcessTestsPass(@TempDir Path bin) throws Exception {
    for (String folder : List.of("/usr/bin", "/bin")) {
      for (Path program : MoreFiles.listFiles(Path.of(folder))) {
        Path link = bin.resolve(program.getFileName());
        if (!program.endsWith("setsid") && !Files.isSymbolicLink(link)) {
          Files.createSymbolicLink(link, program);
        }
      }
    }
    ProcessBuilder tests = Processes.java(Suite.class);
    tests.environment().put("PATH", bin.toString());
    tests
        .command()
        .replaceAll(
            word ->
                word.startsWith("-Dworkbench.proc=")
                    ? "-Dworkbench.proc=" + bin.resolve("no-proc")
                    : word);
    tests.command().add(1, "-Djunit.jupiter.execution.timeout.default=1m");
    Process process = tests.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output).contains("table: Ps");
  }

  static final class Suite {
    public static void main(String[] arguments) {
      System.out.println("table: " + ProcessTable.read().getClass().getSimpleName());
      SummaryGeneratingListener results = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      Stream.of(
                              ProcessGroupTest.class,
                              ProcessCommandsTest.class,
                              AncestryTest.class,
                              KilledRunIT.class)
                          .map(DiscoverySelectors::selectClass)
                          .toList())
                  .build(),
              results);
      results.getSummary().printFailuresTo(new PrintWriter(System.out, true, UTF_8), 8);
      System.exit(
          results.getSummary().getTotalFailureCount() == 0
                  && results.getSummary().getTestsSucceededCount() > 20
              ? 0
              : 1);
    }
  }
}
