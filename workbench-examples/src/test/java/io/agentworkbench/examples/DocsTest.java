package io.agentworkbench.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.examples.tutorial.Newsroom;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
  /** The engine and all that it brings, by the names of their jars or module folders. */
  private static final Pattern ENGINE =
      Pattern.compile(
          "workbench-(api|engine)[/\\\\]|[/\\\\](jackson-|guava-|failureaccess-|slf4j-api-|jspecify-|json-schema-validator-|jsonschema-|java-diff-utils-|classmate-|itu-|snakeyaml-)[^/\\\\]*jar$");

  private static List<String> engineClassPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .filter(ENGINE.asPredicate())
        .filter(entry -> !entry.matches(".*(tests\\.jar|test-classes)"))
        .toList();
  }

  @Test
  void theReadmesFirstJavaBlockRunsOnTheEngineAlone(@TempDir Path folder) throws Exception {
    Path readme = Project.ROOT.resolve("README.md");
    Path source =
        Files.writeString(folder.resolve("Haiku.java"), Project.javaBlocks(readme).getFirst());
    String output =
        Project.java(
            "-XX:TieredStopAtLevel=1",
            "-Dslf4j.internal.verbosity=ERROR",
            "-Dworkbench.state=" + folder.resolve("state"),
            "-cp",
            String.join(File.pathSeparator, engineClassPath()),
            source.toString());
    assertThat(output.lines()).hasSize(3);
    assertThat(readme).content().contains("```text\n" + output + "```");
  }

  @Test
  void theEngineAndWhatItBringsStayUnderTenMegabytes() {
    // The schema libraries are inside the engine's jar, and only this build has them a second time.
    assertThat(
            engineClassPath().stream()
                .filter(entry -> !entry.matches(".*(victools|networknt).*"))
                .mapToLong(entry -> new File(entry).length())
                .sum())
        .isBetween(5_000_000L, 10_000_000L);
  }

  @Test
  void everyOtherJavaBlockStandsInCompiledSource() throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path file : Project.files(".java")) {
      sources.add(squeeze(Files.readString(file)));
    }
    List<String> blocks = new ArrayList<>();
    for (Path page : Project.docs()) {
      Project.javaBlocks(page).stream()
          .skip(page.endsWith("README.md") ? 1 : 0)
          .forEach(blocks::add);
    }
    assertThat(blocks)
        .isNotEmpty()
        .allMatch(
            block -> sources.stream().anyMatch(source -> source.contains(squeeze(block))),
            "stands in a source file");
  }

  @Test
  void everyLinkLeadsToAFileAndEveryPageIsListed() throws IOException {
    String readme = Files.readString(Project.ROOT.resolve("README.md"));
    for (Path page : Project.docs()) {
      String prose = Files.readString(page).replaceAll("(?ms)^```.*?^```|`[^`\n]*`", "");
      Pattern.compile("\\]\\((?!https?:)([^)#]+)")
          .matcher(prose)
          .results()
          .forEach(
              link ->
                  assertThat(page.resolveSibling(link.group(1))).as("link in " + page).exists());
      if (page.startsWith(Project.ROOT.resolve("docs"))) {
        assertThat(readme).contains("(docs/" + page.getFileName() + ")");
      }
    }
  }

  @Test
  void everyLinkToAHeadingFindsIt() throws IOException {
    for (Path page : Project.docs()) {
      var link = Pattern.compile("\\]\\(([\\w./-]*)#([^)]+)\\)").matcher(Files.readString(page));
      while (link.find()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
      }
    }
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  @Test
  void theManualStaysUnderThirtyThousandWords() throws IOException {
    long words = 0;
    for (Path page : Project.docs()) {
      if (page.endsWith("README.md") || page.startsWith(Project.ROOT.resolve("docs"))) {
        words += Pattern.compile("\\S+").matcher(Files.readString(page)).results().count();
      }
    }
    assertThat(words).isBetween(1L, 29_999L);
  }

  private static String squeeze(String code) {
    return code.replaceAll("\\s+", "");
  }

  @Test
  void theTutorialsProgramsPrintWhatItSaysOnTheEngineAlone(@TempDir Path folder) throws Exception {
    Path classes =
        Path.of(Newsroom.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> java =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dslf4j.internal.verbosity=ERROR",
            "-Dworkbench.state=" + folder.resolve("state"),
            "-cp",
            classes + File.pathSeparator + String.join(File.pathSeparator, engineClassPath()));

    for (String program : List.of("Hello", "Newsroom start", "Newsroom approve")) {
      String[] words = (Newsroom.class.getPackageName() + "." + program).split(" ");
      String output =
          Project.run(
              folder, Stream.concat(java.stream(), Stream.of(words)).toArray(String[]::new));
      assertThat(Project.ROOT.resolve("docs/tutorial.md"))
          .content()
          .contains("```text\n" + output + "```");
    }
  }
}
