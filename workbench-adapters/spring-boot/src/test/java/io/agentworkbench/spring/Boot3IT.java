package io.agentworkbench.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.File;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.boot.SpringBootVersion;

/** The same tests and classes with Spring Boot 3, Spring AI 1 and no Jackson 3. */
class Boot3IT {
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "/(org/(springframework|apache/(tomcat|logging)|jetbrains)|tools/jackson|com/(fasterxml|openai|squareup)|io/(micrometer|netty|projectreactor)|ch/qos|net/jqwik)/");

  @Test
  void everythingHoldsThere(@TempDir Path folder) throws Exception {
    try (var pom = getClass().getResourceAsStream("/boot-3/pom.xml")) {
      Files.copy(pom, folder.resolve("pom.xml"));
    }
    run(
        folder,
        "mvn",
        "-B",
        "-q",
        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
        "-Dmdep.outputFile=class-path");
    String ours =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .filter(LEFT_OUT.asPredicate().negate())
            .collect(joining(File.pathSeparator));

    assertThat(
            run(
                folder,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dworkbench.state=" + folder.resolve("state"),
                "-Dworkbench.root=" + System.getProperty("workbench.root"),
                "-Djunit.jupiter.execution.timeout.default=2m",
                "-cp",
                Files.readString(folder.resolve("class-path")) + File.pathSeparator + ours,
                Tests.class.getName()))
        .containsPattern("Boot 3\\.\\S+ passed [1-9]");
  }

  private static String run(Path folder, String... command) throws Exception {
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static final class Tests {
    public static void main(String[] arguments) {
      var listener = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      selectClass(WiringTest.class),
                      selectClass(ApplicationIT.class),
                      selectClass(LifecycleIT.class))
                  .build(),
              listener);
      var summary = listener.getSummary();
      summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 8);
      System.out.println(
          "Boot " + SpringBootVersion.getVersion() + " passed " + summary.getTestsSucceededCount());
      System.exit(summary.getTotalFailureCount() == 0 ? 0 : 1);
    }
  }
}
