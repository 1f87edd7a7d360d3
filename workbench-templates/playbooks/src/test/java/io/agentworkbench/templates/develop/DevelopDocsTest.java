package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.develop.internal.state.Duty;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the examples of docs/develop.md to the code. */
class DevelopDocsTest extends SceneTest {
  private static final Path DOCS = Path.of(System.getProperty("workbench.root"), "docs");

  @Test
  void theJavaExampleRunsWithTheDocumentedSettings() throws Exception {
    String page = Files.readString(DOCS.resolve("develop.md"));
    scene.write(
        ProjectConfig.PATH,
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(page)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
    scene.write(".agents/skills/test-driven-development/SKILL.md", "Test first.");
    scene.write("check.sh", "exit 0");
    Path repo = scene.root;

    try (Workbench workbench = scene.workbench()) {
      var develop = Develop.builder().project(repo).build();
      RunResult<DevelopResult> run = workbench.run(develop, DevelopRequest.of("Add a retry limit"));
      Verdict verdict = Verdict.of(run);

      assertThat(verdict).as("%s", run.failures()).isEqualTo(Verdict.PASS);
    }
    assertThat(scene.requests("implement").getFirst().prompt())
        .contains("Check: sh check.sh", "Time Budget: 45 minutes", "Test first.");
  }

  @Test
  void theReferenceRoutingGivesEveryRoleARouteAndTheReviewersOtherFamilies() throws IOException {
    ProjectConfig config =
        ProjectConfig.parse(Files.readString(DOCS.resolve("reference-routing.yaml")), "routing");

    assertThat(config.roles())
        .extracting(Role::name)
        .containsExactlyInAnyOrderElementsOf(Stream.of(Duty.values()).map(Duty::id).toList());
    assertThat(
            Stream.of("implementer", "reviewer", "secondary-reviewer", "escalation-reviewer")
                .map(
                    role ->
                        ModelFamilies.of(
                                config
                                    .role(role)
                                    .orElseThrow()
                                    .routes()
                                    .getFirst()
                                    .model()
                                    .orElseThrow())
                            .orElseThrow()))
        .containsExactly("deepseek", "gpt", "glm", "claude");
  }

  @Test
  void everyWrongSettingIsNamedWithItsLine() throws IOException {
    scene.write(
        ProjectConfig.PATH,
        """
        develop:
          allowSameFamily: true
          visual: {tolerance: 5}
          skills:
            coder: {required: [tdd]}
        """);

    assertThatThrownBy(() -> Develop.builder().project(scene.root))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageContainingAll(
            ":2: unknown key 'allowSameFamily'",
            ":3: The visual tolerance",
            ":5: develop has no role 'coder'");
  }
}
