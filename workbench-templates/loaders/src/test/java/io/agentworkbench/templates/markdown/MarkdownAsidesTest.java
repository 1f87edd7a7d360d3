package io.agentworkbench.templates.markdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.StepView;
import io.agentworkbench.templates.skills.Skills;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What looks like a step, a skill or a promise, and is told from one by where it stands. */
class MarkdownAsidesTest {
  private static final String COUNTED = "## 1. Build\nGo.\n## 2. Ship\nGo.\n";

  @TempDir Path project;

  private MarkdownWorkflow load(String name, String text) throws IOException {
    Path folder = Files.createDirectories(project.resolve(".agents/workflows"));
    return MarkdownWorkflow.load(
        Files.writeString(folder.resolve(name + ".md"), text), Skills.none());
  }

  private List<String> ids(String text) throws IOException {
    return MarkdownFormsTest.agents(load("ship", text)).stream().map(StepView::id).toList();
  }

  private static String firstPrompt(MarkdownWorkflow loaded) {
    return MarkdownFormsTest.agents(loaded).getFirst().prompt().orElseThrow();
  }

  @Test
  void aListThatStartsAgainAfterTheStepsIsBackgroundInAnyLanguage() throws IOException {
    String appendix = "## Katso myös\nMuuta.\n## Kumoaminen\n1. Poista julkaisu\n";
    MarkdownWorkflow loaded = load("ship", COUNTED + appendix);

    assertThat(ids(COUNTED + appendix)).containsExactly("1-build", "2-ship");
    assertThat(firstPrompt(loaded)).contains("Poista julkaisu");
    assertThat(loaded.warnings())
        .singleElement()
        .asString()
        .contains(":8: this list is background");
    assertThat(ids("## Steps\n1. Build\n2. Ship\n## Viat\n### 1. Hidas\n### 2. Rikki"))
        .containsExactly("1-build", "2-ship");
  }

  @Test
  void workAfterTheStepsStillRunsIfItCountsOnOrItsHeadingSaysSo() throws IOException {
    assertThat(ids(COUNTED + "## Lopuksi\n3. Kerro")).endsWith("3-kerro");
    assertThat(ids(COUNTED + "## Verification\n1. Open it")).endsWith("1-open-it");
    assertThat(ids(COUNTED + "## Deployment\n1. Send it")).endsWith("1-send-it");
    assertThat(ids("## Build steps\n1. Lint\n2. Pack\n## Upload\n1. Send")).endsWith("1-send");
  }

  @Test
  void thePartsOrQuestionsOfOneOrderAreNotSteps() throws IOException {
    assertThat(
            ids(
                """
                ## Phase 1: Learn
                Find out:
                1. What broke?
                2. Since when?
                ## Phase 2: Mend
                This includes the following steps:
                1. Patch
                ## Phase 3: Tell
                Write a note that includes:
                1. The cause
                2. The patch
                """))
        .containsExactly("phase-1-learn", "1-patch", "phase-3-tell");
  }

  @Test
  void aSmallListInADocumentOfProseDoesNotStandForIt() throws IOException {
    String prose = "# Commit\n## Stage\n" + "Add it.\n".repeat(4) + "## Message\nBe brief.\n";
    MarkdownWorkflow loaded = load("ship", prose + "## Koukut\n1. Lue loki");

    assertThat(firstPrompt(loaded)).containsPattern("(?s)<step>.*Add it.*Lue loki.*</step>");
    assertThat(loaded.warnings()).singleElement().asString().contains(":10: the only list");
    assertThat(ids(prose + "## Steps\n1. Lue loki")).containsExactly("1-lue-loki");
  }

  @Test
  void referencesToPhasesAlternativesAndSentencesMakeNoSteps() throws IOException {
    assertThat(
            ids(
                """
                ## Phase 1: 準備
                ### オプション 1: 既存
                ### オプション 2: 新規
                ## Phase 2: Ship
                ## Time taken by the whole process
                - Phase 1: an hour
                - Phase 2: a day
                """))
        .containsExactly("phase-1-準備", "phase-2-ship");
  }

  @Test
  void aFenceMayHoldOneThatIsSetInAndAStrayOneIsReported() throws IOException {
    assertThat(ids("## Step 1\n```\nSay:\n  ```sh\n  ls\n  ```\n```\n## Step 2\n```sh\nmake\n```"))
        .containsExactly("step-1", "step-2");
    assertThat(load("ship", "## Step 1\n```\n## Step 2\n```sh\nmake\n```").warnings())
        .singleElement()
        .asString()
        .contains(":3: this heading is inside a code block");
  }

  @Test
  void anotherWorkflowOrAWordInACommandIsNoMissingSkill() throws IOException {
    load("smoke-test", "1. Open the page");
    MarkdownWorkflow loaded = load("ship", "1. Run `nvm use lts-iron`, then run /smoke-test");

    assertThat(loaded.warnings()).isEmpty();
    assertThat(firstPrompt(loaded))
        .contains("smoke-test is in .agents/workflows/smoke-test.md")
        .doesNotContain("No skill");
  }

  @Test
  void aChoiceOfFilesPromisesNone() throws IOException {
    for (String step : List.of("1. 确定需要更新的文档：\n   - a.md", "1. `a.md` に変更があれば追記")) {
      assertThat(firstPrompt(load("ship", step))).doesNotContain("has written");
    }
  }
}
