package io.agentworkbench.cli.internal.develop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.spi.Launcher;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The demo's repository: a shop's shipping rule and its test, which need nothing but {@code sh}.
 */
final class SampleRepository {
  static final String GOAL = "Make shipping free for orders of $50 or more.";

  private SampleRepository() {}

  static void create(Path root, boolean scripted) throws IOException, InterruptedException {
    for (String file : List.of("shipping.sh", "test.sh", "NOTES.md")) {
      Files.writeString(root.resolve(file), resource("sample/" + file));
    }
    Files.createDirectory(root.resolve(".agents"));
    Files.writeString(
        root.resolve(ProjectConfig.PATH),
        resource(scripted ? "script/scripted.yaml" : "script/real.yaml"));
    git(root, "init", "-q");
    git(root, "symbolic-ref", "HEAD", "refs/heads/main");
    git(root, "add", "-A");
    git(
        root,
        "-c",
        "user.name=Workbench demo",
        "-c",
        "user.email=demo@example.com",
        "commit",
        "-qm",
        "Charge a flat fee");
    Files.writeString(
        root.resolve("NOTES.md"),
        "- Half-written thought, not committed yet\n",
        StandardOpenOption.APPEND);
  }

  static String resource(String path) throws IOException {
    return Resources.toString(Resources.getResource(SampleRepository.class, path), UTF_8);
  }

  private static void git(Path root, String... arguments) throws IOException, InterruptedException {
    ProcessBuilder git =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
    // The user's hooks, signing key and current repository have no part in the sample.
    git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    git.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
    Process process;
    try {
      process = Launcher.here(git.directory(root.toFile()).redirectErrorStream(true));
    } catch (IOException e) {
      throw new WorkbenchException("The demo needs git. Install it, or put it on the PATH.", e);
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new WorkbenchException("The sample repository could not be made: " + output.strip());
    }
  }
}
