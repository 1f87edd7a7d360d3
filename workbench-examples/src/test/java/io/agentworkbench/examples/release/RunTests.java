package io.agentworkbench.examples.release;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs tests given as {@code Class#method} or {@code Class#}, and writes why each that failed did.
 */
final class RunTests {
  private RunTests() {}

  public static void main(String[] arguments) throws IOException {
    Properties failures = new Properties();
    for (String selector : List.of(arguments).subList(1, arguments.length)) {
      String method = selector.substring(selector.indexOf('#') + 1);
      PostDiscoveryFilter named =
          test ->
              FilterResult.includedIf(
                  method.isEmpty() || test.getUniqueId().toString().contains(":" + method + "("));
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      DiscoverySelectors.selectClass(selector.substring(0, selector.indexOf('#'))))
                  .filters(named)
                  .build(),
              listener);
      TestExecutionSummary summary = listener.getSummary();
      if (!summary.getFailures().isEmpty()) {
        TestExecutionSummary.Failure first = summary.getFailures().getFirst();
        failures.put(
            selector,
            selector.replaceFirst("#.*", ", ")
                + first.getTestIdentifier().getDisplayName()
                + ": "
                + first.getException());
      } else if (summary.getTestsSucceededCount() == 0) {
        failures.put(selector, selector + " ran no test.");
      }
    }
    try (Writer results = Files.newBufferedWriter(Path.of(arguments[0]))) {
      failures.store(results, null);
    }
    // A test server's threads would keep the process alive.
    System.exit(0);
  }
}
