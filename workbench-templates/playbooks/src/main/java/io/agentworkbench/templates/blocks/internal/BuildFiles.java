package io.agentworkbench.templates.blocks.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Proposes checks for a project that configures none. */
public final class BuildFiles {
  private static final Pattern MAKE_TARGET = Pattern.compile("(?m)^(test|check)\\s*:(?!=)");

  private final Path root;

  private BuildFiles(Path root) {
    this.root = root;
  }

  /** The usual test command of each build file in {@code root}; none if it has no known one. */
  public static List<String> proposeChecks(Path root) throws IOException {
    return new BuildFiles(root).propose();
  }

  private List<String> propose() throws IOException {
    List<String> checks = new ArrayList<>();
    if (has("pom.xml")) {
      checks.add((has("mvnw") ? "./mvnw" : "mvn") + " -B -q verify");
    }
    if (has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")) {
      checks.add((has("gradlew") ? "./gradlew" : "gradle") + " check");
    }
    if (has("package.json") && hasTestScript()) {
      checks.add(packageManager(root).replace("bun", "bun run") + " test");
    }
    if (has("Cargo.toml")) {
      checks.add("cargo test");
    }
    if (has("go.mod")) {
      checks.add("go test ./...");
    }
    if (has("pyproject.toml", "pytest.ini", "setup.py", "tox.ini")) {
      checks.add(has("uv.lock") ? "uv run pytest" : "python3 -m pytest");
    }
    // A Makefile beside another build file usually wraps it.
    if (checks.isEmpty() && has("Makefile")) {
      Matcher target = MAKE_TARGET.matcher(Files.readString(root.resolve("Makefile"), ISO_8859_1));
      if (target.find()) {
        checks.add("make " + target.group(1));
      }
    }
    return List.copyOf(checks);
  }

  private boolean hasTestScript() throws IOException {
    try {
      String script =
          Json.MAPPER.readTree(root.resolve("package.json").toFile()).at("/scripts/test").asText();
      // `npm init` writes a script that only fails.
      return !script.isBlank() && !script.contains("no test specified");
    } catch (JsonProcessingException e) {
      // The package manager will say what is wrong with the file, as a red check.
      return true;
    }
  }

  /** The program that installs a Node project's packages. */
  public static String packageManager(Path root) {
    BuildFiles files = new BuildFiles(root);
    if (files.has("pnpm-lock.yaml")) {
      return "pnpm";
    }
    if (files.has("bun.lock", "bun.lockb")) {
      return "bun";
    }
    return files.has("yarn.lock") ? "yarn" : "npm";
  }

  private boolean has(String... names) {
    return Stream.of(names).anyMatch(name -> Files.isRegularFile(root.resolve(name)));
  }
}
