package io.agentworkbench.templates.blocks.internal.runners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.CommandResult;
import io.agentworkbench.templates.blocks.TestCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each real runner on a project with a test that passes, one that fails and one that is skipped.
 */
class RunnersIT {
  private static final Path TOOLS =
      Path.of(
          System.getenv()
              .getOrDefault("WORKBENCH_TOOLS", System.getProperty("workbench.root") + "/.tools"),
          "runners");
  private static final String SUITE =
      """
      describe('sum', () => {
        it('good', () => {});
        it('bad', () => { throw new Error('no'); });
        it.skip('later', () => {});
      });
      """;
  private static final String PYTHON =
      """
      import unittest
      class Sum(unittest.TestCase):
          def test_good(self): pass
          def test_bad(self):
              for n in (1, 2):
                  with self.subTest(n): self.fail()
          @unittest.skip("not yet")
          def test_later(self): pass
      """;
  private static final String JAVA =
      """
      import org.junit.jupiter.api.*;
      class SumTest {
        @Test void good() {}
        @Test void bad() { Assertions.fail(); }
        @Test @Disabled void later() {}
      }
      """;

  private Path root;

  @BeforeEach
  void project(@TempDir Path folder) throws IOException {
    root = folder.resolve("my project");
    Files.createDirectories(root.resolve(".git"));
  }

  @Test
  void nodeInBothFormats() throws Exception {
    write("test/sum.test.js", "const { describe, it } = require('node:test');\n" + SUITE);
    write("test/helper.js", "");
    expect("node --test --test-reporter=tap", "sum > %s");
    expect("node --test --test-reporter=spec", "sum > %s");
    // The newer one that the agents run on, where spec is the default.
    expect("'" + TOOLS.resolveSibling("agents/node/bin/node") + "' --test", "sum > %s");
  }

  @Test
  void jest() throws Exception {
    write("package.json", "{\"scripts\": {\"test\": \"jest\"}}");
    write("sum.test.js", SUITE);
    expect("npm test", "sum.test.js > sum > %s");
  }

  @Test
  void vitest() throws Exception {
    write("package.json", "{}");
    write("sum.test.js", SUITE);
    expect("vitest run --globals", "sum.test.js > sum > %s");
  }

  @Test
  void unittest() throws Exception {
    write("test_sum.py", PYTHON);
    expect("/usr/bin/python3 -m unittest", "test_sum.Sum.test_%s");
  }

  @Test
  void pytestTwiceInOneCheck() throws Exception {
    write("test_sum.py", PYTHON);
    expect(
        "/usr/bin/python3 -m pytest -k good; /usr/bin/python3 -m pytest -k 'not good'",
        "test_sum.Sum#test_%s");
  }

  @Test
  void pytestWithItsOwnPathOrReport() throws Exception {
    write("test_sum.py", PYTHON);
    expect("PYTHONPATH=. /usr/bin/python3 -m pytest", "test_sum.Sum#test_%s");
    write("pytest.ini", "[pytest]\naddopts = --junitxml=mine.xml\n");
    expect("/usr/bin/python3 -m pytest", "test_sum.Sum#test_%s");
    assertThat(root.resolve("mine.xml")).exists();
  }

  @Test
  void maven() throws Exception {
    write("src/test/java/SumTest.java", JAVA);
    write(
        "pom.xml",
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>sample</groupId><artifactId>sum</artifactId><version>1</version>
          <properties><maven.compiler.release>17</maven.compiler.release></properties>
          <dependencies><dependency>
            <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.14.5</version>
          </dependency></dependencies>
        </project>
        """);
    expect(
        "MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -B -q org.apache.maven.plugins:maven-compiler-plugin:3.16.0:testCompile org.apache.maven.plugins:maven-surefire-plugin:3.6.1:test",
        "SumTest#%s");
  }

  @Test
  void gradle() throws Exception {
    write("src/test/java/SumTest.java", JAVA);
    // JUnit comes from this test's own class path, so that Gradle needs no network.
    write(
        "jars",
        Stream.of(
                Test.class.getName(),
                "org.junit.jupiter.engine.JupiterTestEngine",
                "org.junit.platform.engine.TestEngine",
                "org.junit.platform.launcher.Launcher",
                "org.junit.platform.commons.JUnitException",
                "org.opentest4j.TestAbortedException")
            .map(RunnersIT::jarOf)
            .collect(Collectors.joining("\n")));
    write(
        "build.gradle",
        """
        plugins { id 'java' }
        dependencies { testImplementation files(file('jars').readLines()) }
        test { useJUnitPlatform() }
        """);
    write("gradle.properties", "org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n");
    expect(
        "gradle --offline --no-daemon -g '" + TOOLS.resolve("gradle-home") + "' test",
        "SumTest#%s()");
  }

  @Test
  void go() throws Exception {
    write("go.mod", "module sum\n\ngo 1.19\n");
    write("main.go", "package main\n\nfunc main() {}\n");
    write(
        "sum_test.go",
        """
        package main

        import "testing"

        func Test_good(t *testing.T) {}
        func Test_bad(t *testing.T) { t.Fail() }
        func Test_later(t *testing.T) { t.Skip() }
        """);
    // The flag for tests must not disturb Go's other commands.
    expect("export CGO_ENABLED=0; go vet . && go run . && go test ./...", "sum#Test_%s");
    expect("CGO_ENABLED=0 go test -json ./...", "sum#Test_%s");
  }

  @Test
  void cargo() throws Exception {
    write("Cargo.toml", "[package]\nname = \"sum\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    write(
        "src/lib.rs",
        """
        #[test] fn good() {}
        #[test] fn bad() { panic!() }
        #[test] #[ignore = "not yet"] fn later() {}
        """);
    expect("cargo test --offline", "%s");
  }

  private void expect(String check, String name) throws Exception {
    TestWatch watch = TestWatch.in(root);
    ProcessBuilder builder =
        new ProcessBuilder(watch.command(check)).directory(root.toFile()).redirectErrorStream(true);
    builder
        .environment()
        .merge(
            "PATH",
            TOOLS + "/node_modules/.bin:" + TOOLS + "/conda/bin",
            (path, tools) -> path + ":" + tools);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    CommandResult result = new CommandResult(builder.command(), process.waitFor(), output);

    assertThat(watch.read(result).orElse(List.of()))
        .as("%s printed:%n%s", check, output)
        .containsExactly(
            new TestCase(name.formatted("bad"), TestCase.Status.FAILED),
            new TestCase(name.formatted("good"), TestCase.Status.PASSED),
            new TestCase(name.formatted("later"), TestCase.Status.SKIPPED));
    assertThat(result.exitCode()).isNotZero();
  }

  private static String jarOf(String type) {
    try {
      return Path.of(
              Class.forName(type).getProtectionDomain().getCodeSource().getLocation().toURI())
          .toString();
    } catch (ClassNotFoundException | java.net.URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }
}
