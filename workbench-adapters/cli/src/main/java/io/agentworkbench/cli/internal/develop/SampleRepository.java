package io.agentworkbench.cli.internal.develop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.workspace.Git;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * The demo's repository: a shop's shipping rule and its test, which need nothing but {@code sh}.
 */
final class SampleRepository {
  static final String GOAL = "Make shipping free for orders of $50 or more.";

  private SampleRepository() {}

  static void create(Path root, boolean scripted) throws IOException {
    for (String file : List.of("shipping.sh", "test.sh", "NOTES.md")) {
      Files.writeString(root.resolve(file), resource("sample/" + file));
    }
    Files.createDirectory(root.resolve(".agents"));
    Files.writeString(
        root.resolve(ProjectConfig.PATH),
        resource(scripted ? "script/scripted.yaml" : "script/real.yaml"));
    // The user's hooks, signing key and current repository have no part in the sample.
    Git git =
        Git.in(root)
            .withSettingsOf(root)
            .setting("user.name", "Workbench demo")
            .setting("user.email", "demo@example.com");
    try {
      git.text("init", "-q");
      git.text("symbolic-ref", "HEAD", "refs/heads/main");
      git.text("add", "-A");
      git.text("commit", "-qm", "Charge a flat fee");
    } catch (Git.Refusal e) {
      throw new WorkbenchException("The sample repository could not be made: " + e.getMessage(), e);
    } catch (IOException e) {
      throw new WorkbenchException("The demo needs git. Install it, or put it on the PATH.", e);
    }
    Files.writeString(
        root.resolve("NOTES.md"),
        "- Half-written thought, not committed yet\n",
        StandardOpenOption.APPEND);
  }

  static String resource(String path) throws IOException {
    return Resources.toString(Resources.getResource(SampleRepository.class, path), UTF_8);
  }
}
