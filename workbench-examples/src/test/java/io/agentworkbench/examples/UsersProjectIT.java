package io.agentworkbench.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.templates.definitions.Plans;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What differs between this build and a user's: modules, and how Maven picks versions. */
class UsersProjectIT {
  private static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator));

  @TempDir Path folder;

  @Test
  void aNamedModuleRunsOnTheModulePath() throws Exception {
    Pattern testsOnly = Pattern.compile("workbench-examples|archunit|jqwik|surefire");
    String modules =
        CLASS_PATH.stream()
            .filter(testsOnly.asPredicate().negate())
            .collect(joining(File.pathSeparator));
    Path classes = folder.resolve("classes");
    Path source = Project.ROOT.resolve("workbench-examples/src/test/resources/named-module");
    int errors =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "--module-path",
                modules,
                "--module-source-path",
                "com.example.notes=" + source,
                "--module",
                "com.example.notes",
                "-d",
                classes.toString());
    assertThat(errors).isZero();
    Project.run(folder, "git", "init", "-q", "repo");

    String output =
        Project.java(
            "-XX:TieredStopAtLevel=1",
            "--module-path",
            classes + File.pathSeparator + modules,
            "--module",
            "com.example.notes/com.example.notes.Notes",
            folder.toString());

    assertThat(output)
        .containsSubsequence(
            "first: WAITING[]",
            "second: Draft[text=Faster, date=2026-01-02, issue=Optional.empty]",
            "report: true",
            "yaml: \"Faster\"",
            "develop: brief/intake",
            "replay: COMPLETED",
            "Add 'opens com.example.closed to com.fasterxml.jackson.databind;' to the module com.example.notes.")
        .doesNotContain("develop's failure: DEFINITION", "develop's failure: TASK");
  }

  @Test
  void yamlNeedsNoDesktop() throws Exception {
    String yamlOnly =
        CLASS_PATH.stream()
            .filter(entry -> !entry.matches(".*(workbench-|/)(browser|playbooks|report)[/-].*"))
            .collect(joining(File.pathSeparator));

    assertThat(
            Project.java(
                "-XX:TieredStopAtLevel=1",
                "--limit-modules",
                "java.base,java.logging",
                "-cp",
                yamlOnly,
                YamlUser.class.getName()))
        .contains("desktop: false", "plan: COMPLETED", "Hello");
  }

  /** So that a host can have any version of them, as Spring AI 2 needs. */
  @Test
  void theEnginesJarNeedsNoSchemaLibrary() throws Exception {
    String others =
        CLASS_PATH.stream()
            .filter(entry -> !entry.matches(".*/(victools|networknt)/.*"))
            .collect(joining(File.pathSeparator));

    assertThat(Project.java("-XX:TieredStopAtLevel=1", "-cp", others, YamlUser.class.getName()))
        .contains("plan: COMPLETED");
    assertThat(Project.ROOT.resolve("workbench-engine/dependency-reduced-pom.xml"))
        .content()
        .doesNotContain("<artifactId>jsonschema-", "<artifactId>json-schema-");
  }

  /** Has a plan drafted, which writes YAML and reads it again. */
  static final class YamlUser {
    public static void main(String[] args) {
      System.out.println("desktop: " + ModuleLayer.boot().findModule("java.desktop").isPresent());
      var agents = new FakeAgentRuntime();
      agents
          .onStep("draft")
          .answer(Map.of("name", "greet", "steps", List.of(Map.of("agent", "Greet."))));
      agents.onAny().answer("Hello");
      try (Workbench workbench =
          Workbench.builder()
              .store(RunStores.inMemory())
              .runtime(agents)
              .questions(question -> Optional.of(Reply.approve("tester")))
              .build()) {
        var run = workbench.run(Plans.create().workflow(), "Greet.");
        System.out.println("plan: " + run.status() + run.failures() + run.output());
      }
    }
  }

  /** A user's build ignores our dependencyManagement, so it can mix versions that ours does not. */
  @Test
  void aProjectThatAddsTheEngineGetsTheVersionsThatAreTested() throws Exception {
    String version =
        Pattern.compile("<version>[^<]+</version>")
            .matcher(Files.readString(Project.ROOT.resolve("pom.xml")))
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    Files.writeString(
        Files.createDirectory(folder.resolve("user")).resolve("pom.xml"),
        pom(
            "user",
            "<dependencies><dependency><groupId>io.agentworkbench</groupId><artifactId>workbench-engine</artifactId>"
                + version
                + "</dependency></dependencies>"));
    // In one reactor with ours, it needs nothing installed.
    String ours =
        Stream.of("workbench-adapters/bom", "workbench-api", "workbench-engine")
            .map(
                module ->
                    "<module>" + folder.relativize(Project.ROOT.resolve(module)) + "</module>")
            .collect(joining());
    Files.writeString(
        folder.resolve("pom.xml"),
        pom(
            "all",
            "<packaging>pom</packaging><modules>" + ours + "<module>user</module></modules>"));

    String tree =
        Project.run(
            folder,
            "mvn",
            "-B",
            "-ntp",
            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:tree");

    List<String> jars =
        Pattern.compile("- (?!io\\.agentworkbench)[\\w.-]+:([\\w.-]+):jar:([\\w.-]+):")
            .matcher(tree.substring(tree.indexOf("example:user:jar")))
            .results()
            .filter(found -> !found.group(1).equals("error_prone_annotations"))
            .map(found -> found.group(1) + "-" + found.group(2) + ".jar")
            .toList();
    assertThat(jars)
        .anyMatch(jar -> jar.startsWith("jackson-core-"))
        .isSubsetOf(CLASS_PATH.stream().map(entry -> new File(entry).getName()).toList());
  }

  private static String pom(String name, String content) {
    return "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>%s</artifactId><version>1</version>%s</project>"
        .formatted(name, content);
  }
}
