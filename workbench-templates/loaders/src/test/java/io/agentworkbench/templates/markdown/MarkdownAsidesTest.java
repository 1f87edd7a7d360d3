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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What looks like a step, a skill or a promise, and is told from one by where it stands. */
class MarkdownAsidesTest {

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Hello\nJust prose.",
        "# Refresh\n## Empty it\n// turbo\n```sh\nmake clean\n```\n## Fill it\n```sh\nmake all\n```",
        "# Enviar\n## Método 1: Script\n1. Rode `make ship`\n## Método 2: Painel\n1. Abra\n2. Envie",
        "## Tapa 1: Käsin\n### Step 1: Avaa\n### Step 2: Lähetä\n## Tapa 2: Skripti\n`make ship`",
        "## Quick\n### Step 1: Pack\n### Step 2: Send\n## Slow\n### Step 1: Walk\n### Step 2: Knock",
        "# Undo\nChoose one.\n## 1. By tag\n`git checkout v1`\n## 2. By revert\n`git revert HEAD`",
        "# Undo\n1. Option A: `git checkout v1`\n2. Option B: `git revert HEAD`",
        "# Data\n## 1. Start\n`make up`\n## 2. Stop\n`make down`\n## 3. Wipe\n`make wipe`",
        "# Team rules\n## 1. Design\n- Calm\n## 2. Code\n- Run `make fmt`",
        "# Workflow\n## 1. Overview\nIt ships.\n## 2. Hosts\nTwo.\n## 3. Keys\nAsk.",
        "# Ship\n1. Pack\n2. Send\n## Pack\nTar.\nZip.\nSum.\n## Send\nCopy.\nCheck.\nTell.",
        "# Ship\n## Ship the site\n1. Run `make site`\n## Ship the API\n2. Run `make api`",
        "Review the change. Look for:\n1. Races\n2. Leaks",
        "# Test\nRun `make test`.\n## Jos se kaatuu\n1. Poista `make clean`\n2. Odota",
        "# Ship\n## Build steps\n1. Lint\n2. Pack\n## Upload\n1. Send",
        "## Step 1: Pack\n## Step 3: Send"
      })
  void whatIsNotPlainlyOneSequenceGoesWholeToOneAgent(String text) throws IOException {
    MarkdownWorkflow loaded = load("ship", text);

    assertThat(MarkdownFormsTest.agents(loaded)).hasSize(1);
    assertThat(firstPrompt(loaded))
        .contains("<step>\n" + text + "\n</step>", "several ways take one");
    assertThat(loaded.warnings()).singleElement().asString().contains("whole text", "## Steps");
  }

  @Test
  void underStepsAListIsRunAndAnyOtherIsBackgroundInAnyLanguage() throws IOException {
    String text =
        "# Rules\n## Steps\n1. Build\n2. Ship\n## Kumoaminen\n1. Poista\n### 1. Hidas\n### 2. Rikki";

    assertThat(ids(text)).containsExactly("1-build", "2-ship");
    assertThat(firstPrompt(load("ship", text))).contains("Poista");
    assertThat(load("ship", text).warnings())
        .singleElement()
        .asString()
        .contains(":6: this list is background");
  }

  @Test
  void aWholeTextPromisesNoFileSinceItMayOfferSeveralWays() throws IOException {
    assertThat(firstPrompt(load("ship", "## Fast\nCreate `a.md`.\n## Slow\nCreate `b.md`.")))
        .doesNotContain("has written");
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
        .anyMatch(warning -> warning.contains(":3: this heading is inside a code block"));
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
