package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.templates.blocks.Diff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Gets the dependencies that a change adds. Maven, Gradle, Go and Cargo fetch theirs by themselves.
 */
public final class Installs {
  private static final Pattern NODE_LOCK =
      Pattern.compile("(.*/)?(package-lock\\.json|pnpm-lock\\.yaml|yarn\\.lock|bun\\.lockb?)");
  private static final Pattern NODE_DEPENDENCY =
      Pattern.compile(
          "(?m)^\\+.*(ependencies\"|\"(?!version\")[^\"]+\": *\"([~^<>=*\\d]|latest|file:|link:|npm:|workspace:|git|https?:))");

  private Installs() {}

  /** Shell lines that bring a copy's dependency folders in line with the change's manifests. */
  public static List<String> after(Path root, Diff change) {
    List<String> lines = new ArrayList<>();
    if (Files.exists(root.resolve("package.json"))
        && change.files().stream()
            .anyMatch(
                file ->
                    NODE_LOCK.matcher(file.path()).matches()
                        || (file.path().matches("(.*/)?package\\.json")
                            && NODE_DEPENDENCY.matcher(file.patch()).find()))) {
      String manager = BuildFiles.packageManager(root);
      lines.add(manager + " install" + (manager.equals("npm") ? " --no-audit --no-fund" : ""));
    }
    // Never into a Python outside the project, which is the user's. "uv run" syncs by itself.
    for (String environment : List.of(".venv", "venv")) {
      // A large one is an overlay, whose files only the copy's programs see.
      if (Files.isDirectory(root.resolve(environment))) {
        String install =
            "[ ! -e %1$s/bin/pip ] || %1$s/bin/python -m pip install -q ".formatted(environment);
        change.paths().stream()
            .filter(
                path ->
                    path.matches("requirements[\\w.-]*\\.txt") && Files.exists(root.resolve(path)))
            .forEach(path -> lines.add(install + "-r " + path));
        if (change.files().stream()
            .anyMatch(
                file ->
                    file.path().equals("pyproject.toml")
                        && file.patch().contains("dependencies"))) {
          lines.add(install + "-e .");
        }
      }
    }
    return lines;
  }
}
