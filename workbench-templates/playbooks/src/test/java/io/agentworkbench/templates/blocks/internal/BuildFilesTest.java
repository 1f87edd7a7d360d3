package io.agentworkbench.templates.blocks.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildFilesTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pom.xml Makefile | test: | mvn -B -q verify
          pom.xml mvnw | x | ./mvnw -B -q verify
          build.gradle.kts gradlew | x | ./gradlew check
          package.json pnpm-lock.yaml | {"scripts": {"test": "vitest run"}} | pnpm test
          package.json | {"scripts": {"test": "echo no test specified && exit 1"}} | ''
          Cargo.toml go.mod | x | cargo test; go test ./...
          pyproject.toml | x | python3 -m pytest
          Makefile | check : all | make check
          Makefile | test := 1 | ''
          README.md | x | ''
          """)
  void proposesTheUsualTestCommand(String files, String content, String checks) throws IOException {
    for (String file : Pattern.compile(" ").splitAsStream(files).toList()) {
      Files.writeString(root.resolve(file), content);
    }

    assertThat(String.join("; ", BuildFiles.proposeChecks(root))).isEqualTo(checks);
  }
}
