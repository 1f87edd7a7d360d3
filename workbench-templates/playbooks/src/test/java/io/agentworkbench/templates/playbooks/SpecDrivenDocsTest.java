package io.agentworkbench.templates.playbooks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.internal.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the examples of docs/spec-driven.md, and those that the prompts give, to the code. */
class SpecDrivenDocsTest extends SpecFixture {
  @Test
  void theJavaExampleSpecifiesAndBuildsTheDocumentedList() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("workbench.root"), "docs", "spec-driven.md"));
    drafts(REQUIREMENTS, SCENARIOS);
    drafts(TASKS, page.replaceFirst("(?s).*?```markdown\n(.*?)```.*", "$1"));
    site.write(ProjectConfig.PATH, "checks: ['true']");
    site.says("develop", Site.yaml("{status: NO_CHANGE_NEEDED, summary: It is there}"));
    site.on("review", request -> Site.review(request, "complete: true"));
    Path repo = site.root;

    try (Workbench workbench = site.workbench()) {
      var spec = Spec.builder().project(repo).mode(Spec.Mode.LIGHT).build();
      SpecResult specified = workbench.run(spec, "Greet the user").output();

      var build = Build.builder().project(repo).build();
      var run = workbench.run(build, BuildRequest.of(specified.features().getFirst().folder()));
      List<String> failures = run.output().failures();

      assertThat(failures).isEmpty();
      assertThat(run.output().groups()).containsExactly(List.of("1"), List.of("2"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"strict", "light"})
  void aModelThatFollowsThePromptsExamplesIsNotSentBack(String mode) {
    drafts("PLAN.md", example("plan").replace("export-notes", "greet"));
    drafts(REQUIREMENTS, example("requirements-" + mode));
    drafts(DESIGN, example("design"));
    drafts(TASKS, example("tasks").replace("2.1_", mode.equals("strict") ? "1.1_" : "2.1_"));
    site.host = engine -> engine.questions(question -> Optional.of(YES));

    RunResult<SpecResult> run =
        site.run(
            Spec.builder().mode(Spec.Mode.valueOf(mode.toUpperCase(Locale.ROOT))).build(),
            "Export");

    assertThat(run.rejections()).isEmpty();
    assertThat(run.succeeded()).isTrue();
  }

  private static String example(String prompt) {
    return Texts.bundled()
        .prompt("spec/" + prompt)
        .lines()
        .filter(line -> line.isEmpty() || line.startsWith("    "))
        .map(line -> line.replaceFirst("    ", ""))
        .collect(joining("\n"));
  }
}
