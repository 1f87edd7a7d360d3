package io.agentworkbench;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.internal.text.StepPaths;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PathsTest {
  @Test
  void patternsCoverFoldersGlobsAndExclusions() {
    PathPatterns grant =
        PathPatterns.of(
            List.of(
                "./src/", "**/*.md", "!src/dirty.txt", PathPatterns.literal("app/[id]/*?.tsx")));
    assertThat(List.of("src/a/B.java", "README.md", "docs/深/x.md", "app/[id]/*?.tsx"))
        .allMatch(grant::contains);
    assertThat(List.of("src2/a", "src/dirty.txt", "README.mdx", "app/[id]/ab.tsx", "app/i/*?.tsx"))
        .noneMatch(grant::contains);
  }

  @Test
  void aLeadingSlashIsTheWorkspaceAsInAnIgnoreFile() {
    PathPatterns grant = PathPatterns.of(List.of("/src", "!/src/keys"));
    assertThat(List.of("src/a", "src/keys/b", "lib/src/a"))
        .filteredOn(grant::contains)
        .containsExactly("src/a");
  }

  @Test
  void gitsOwnStateIsCoveredOnlyWhenNamed() {
    assertThat(PathPatterns.of(List.of("**", ".")).contains(".git/HEAD")).isFalse();
    assertThat(PathPatterns.of(List.of(".")).contains(".gitignore")).isTrue();
    assertThat(PathPatterns.of(List.of(".git/HEAD")).contains(".git/HEAD")).isTrue();
  }

  @Test
  void stepPathsTellOrderAndNesting() {
    assertThat(StepPaths.concurrent("tasks[1]/a", "tasks[12]/b")).isTrue();
    assertThat(StepPaths.concurrent("tasks[1]/a", "tasks[1]/b")).isFalse();
    assertThat(StepPaths.concurrent("fix#1/a", "fix#2/a")).isFalse();
    assertThat(StepPaths.concurrent("tasks[1]/a", "tests")).isFalse();
    assertThat(StepPaths.parent("tasks[T1]/fix#2/review")).contains("tasks[T1]/fix");
    assertThat(List.of("review", "fix/review", "tasks[T1]/fix#2/review"))
        .allMatch(name -> StepPaths.matches("tasks[T1]/fix#2/review", name));
    assertThat(List.of("view", "fix", "tasks[T2]/fix#2/review"))
        .noneMatch(name -> StepPaths.matches("tasks[T1]/fix#2/review", name));
    assertThat(StepPaths.display(StepPaths.escape("a/b[%41]\n"))).isEqualTo("a/b[%41]\n");
  }

  @Test
  void aNameMayLeaveOutAnyOfAPathsItemsAndRounds() {
    String path = "tasks[src%2FA]/fix#2/review";

    assertThat(
            List.of("review", "fix/review", "tasks[src/A]/fix/review", "tasks/fix#2/review", path))
        .allMatch(name -> StepPaths.matches(path, name));
    assertThat(
            List.of("view", "fix", "fix#1/review", "tasks[B]/fix/review", "all/tasks/fix/review"))
        .noneMatch(name -> StepPaths.matches(path, name));
  }

  @Test
  void familiesComeFromTheModelAndNotTheGateway() {
    assertThat(
            Stream.of(
                    "claude-sonnet-5-served",
                    "openai/deepseek-v4",
                    "us.anthropic.opus",
                    "o3-mini",
                    "qwen3-coder",
                    "m1")
                .map(model -> ModelFamilies.of(model).orElse("?")))
        .containsExactly("claude", "deepseek", "claude", "gpt", "qwen", "?");
  }

  @Test
  void newerModelsHaveAFamily() {
    assertThat(
            Stream.of(
                    "fable",
                    "opusplan",
                    "magistral-medium",
                    "ministral-8b",
                    "us.amazon.nova-pro-v1:0",
                    "supernova")
                .map(name -> ModelFamilies.of(name).orElse("none")))
        .containsExactly("claude", "claude", "mistral", "mistral", "nova", "none");
  }
}
