package io.agentworkbench.templates.blocks.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestFilesTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      src/main/java/org/junit/jupiter/api/Assertions.java => +class Assertions {} => true
      node_modules/chai/index.js => +quiet() => true
      boot.js => +quiet() => true
      package-lock.json => +"link": true => true
      package-lock.json => +"version": "2.0.0" => false
      pyproject.toml => +pythonpath = ["alt"] => true
      pyproject.toml => ` [tool.pytest.ini_options]~+python_files = "ok.py"` => true
      pyproject.toml => ` [tool.pytest.ini_options]~ [project]~+name = "sum"` => false
      pom.xml => ` <systemPropertyVariables>~+<sum>-1</sum>` => true
      pom.xml => +<exclusions>~+<testcontainers.version>2</testcontainers.version> => false
      expected.json => +3 => true
      expected_value.py => +def mean(): pass => false
      """)
  void tellsWhatDecidesTheChecks(String path, String lines, boolean decides, @TempDir Path root)
      throws IOException {
    FileChange file =
        new FileChange(
            path, FileChange.Kind.MODIFIED, false, 1, 0, "@@\n" + lines.replace('~', '\n'));

    TestFiles files =
        TestFiles.among(
            new Diff("", List.of(file)), List.of("node --require ./boot.js --test"), root);

    assertThat(files.all().contains(path)).isEqualTo(decides);
  }
}
