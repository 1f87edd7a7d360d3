package io.agentworkbench.templates.markdown;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.templates.skills.Skills;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which parts of a document become steps, and what their prompts hold. */
class MarkdownFormsTest {
  @TempDir Path project;

  private MarkdownWorkflow load(String path, String text) throws IOException {
    Path file = project.resolve(path);
    Files.createDirectories(file.getParent());
    return MarkdownWorkflow.load(
        Files.writeString(file, text), Skills.load(SearchPath.empty().withProject(project)));
  }

  /** Loads a workflow, and checks that each of its lines reaches an agent. */
  private MarkdownWorkflow load(String text) throws IOException {
    MarkdownWorkflow loaded = load(".agents/workflows/ship.md", text);
    assertThat(agents(loaded).stream().map(MarkdownFormsTest::prompt).collect(joining()))
        .contains(
            text.replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.equals("---"))
                .map(String::strip)
                .toList());
    return loaded;
  }

  private void skill(String name, String body) throws IOException {
    Path folder = Files.createDirectories(project.resolve(".agents/skills/" + name));
    Files.writeString(folder.resolve("SKILL.md"), "---\ndescription: A skill\n---\n" + body);
  }

  static List<StepView> agents(MarkdownWorkflow loaded) {
    return loaded.workflow().steps().stream()
        .filter(step -> step.kind() == StepKind.AGENT)
        .toList();
  }

  private static String prompt(StepView step) {
    return step.prompt().orElseThrow();
  }

  private static String own(StepView step) {
    return prompt(step).replaceFirst("(?s).*<step>\n(.*)\n</step>.*", "$1");
  }

  private List<String> outline(String text) throws IOException {
    return agents(load(text)).stream()
        .map(step -> step.phase().map(phase -> phase + " > ").orElse("") + step.id())
        .toList();
  }

  @Test
  void eachStepGetsThePreambleAndItsPhaseButNoOtherStep() throws IOException {
    MarkdownWorkflow loaded =
        load(
            """
            ---
            description: Ship it
            ---
            Never force a push.

            ## Phase 1: Diagnose
            Change nothing yet.

            1. Read the log
               1. the newest first
            2. Name the cause

            ## Phase 2: Mend
            3. Patch it

            ## Troubleshooting
            1. Clear the cache
            """);
    List<StepView> steps = agents(loaded);

    assertThat(loaded.workflow().name()).isEqualTo("ship");
    assertThat(loaded.workflow().description()).isEqualTo("Ship it");
    assertThat(steps)
        .extracting(StepView::id)
        .containsExactly("1-read-the-log", "2-name-the-cause", "3-patch-it");
    assertThat(steps.get(1).source()).endsWith("ship.md:11");
    assertThat(prompt(steps.get(0)))
        .contains("Never force", "Change nothing", "the newest first", "Clear the cache")
        .doesNotContain("Name the cause", "Patch it");
    assertThat(prompt(steps.get(2))).contains("Never force").doesNotContain("Change nothing");
    assertThat(loaded.warnings())
        .singleElement()
        .asString()
        .contains("ship.md:17: this list is background");
  }

  @Test
  void numbersAreLabelsInAnyScript() throws IOException {
    assertThat(
            outline(
                """
                ## 阶段 1：诊断
                1、读日志
                // turbo 7. 运行测试
                7.5 打包
                ## 第二阶段
                １．提交
                1) 提交
                ## Fase 3: Fim
                Limpe.
                """))
        .containsExactly(
            "阶段 1：诊断 > 1-读日志",
            "阶段 1：诊断 > 7-运行测试",
            "阶段 1：诊断 > 7-5-打包",
            "第二阶段 > １-提交",
            "第二阶段 > 1-提交",
            "Fase 3: Fim > fase-3-fim");
    assertThat(outline("1. Test\n1. Test\n")).containsExactly("1-test", "1-test~2");
  }

  @Test
  void aNumberedHeadingIsOneStepWithAllThatItHolds() throws IOException {
    assertThat(
            outline(
                "# Release process\n## 1. Build\nGo.\n## 2. Check\n1. Lint\n2. Types\n## 3. Tag\n### 3-1. Sign\n### 3-2. Push\n## 4. Troubleshooting\nWait."))
        .containsExactly("1-build", "2-check", "3-tag");
    assertThat(
            outline("## Step 1: Pack\n## Step 2a: By hand\n## Step 2b: By script\n## Step 3: Tell"))
        .containsExactly("step-1-pack", "step-2a-by-hand", "step-3-tell");
  }

  @Test
  void stepsMayBeHeadingsBoldLinesOrWhatStandsUnderSteps() throws IOException {
    assertThat(
            outline(
                "## Step 1 — PLANNER: plan\n1. Think\n2. Write\n## Pause\nAsk.\n## Step 2: Do\n## Hints\n1. Be quick"))
        .containsExactly("step-1-planner-plan", "step-2-do");
    assertThat(outline("**Step 1: Plan**\n- Action: think\n**Step 2: Do**\n- Task: act\n"))
        .containsExactly("step-1-plan", "step-2-do");
    assertThat(outline("# Ship\n## Steps\n- [ ] Build\n- [ ] Upload"))
        .containsExactly("build", "upload");
    assertThat(outline("# Ship\n## Steps\n### Plan\nThink.\n### Build\n1. Compile\n### Rest\nSit."))
        .containsExactly("plan", "build", "rest");
    assertThat(outline("Build\n-----\n1. Compile\n\nShip\n----\n// turbo\n2. Run `make ship`"))
        .containsExactly("Build > 1-compile", "Ship > 2-run-make-ship");
  }

  @Test
  void listsThatOnlyLookLikeStepsAreBackground() throws IOException {
    assertThat(
            outline(
                """
                # Release Notes
                1. Draft
                2. Publish

                ## 🧭 Core principles
                1. Be brief
                ## Phase 1: Draft
                > 1. Quoted

                **Rules:**
                1. No jargon

                Then:
                1. Write
                <!--
                2. Retired
                -->
                ## Phase 2: Publish
                ### Write release notes
                1. Post
                ## Rollback
                1. Delete the post
                ## 注意事项
                1. 小心
                """))
        .containsExactly("Phase 1: Draft > phase-1-draft", "Phase 2: Publish > phase-2-publish");
  }

  @Test
  void aListIsFollowedThroughIndentationAndInterruptions() throws IOException {
    assertThat(outline("Steps:\n\n    1. One\n       1. detail\n    2. Two"))
        .containsExactly("1-one", "2-two");
    assertThat(outline("1. One\n1.5 run it\n\nMind this.\n\n2. Two")).hasSize(3);
  }

  @Test
  void codeStaysWithItsStepHoweverItIsIndented() throws IOException {
    List<StepView> steps =
        agents(
            load(
                """
                1. Commit:
                ```sh
                # 1. not a heading
                2. not a step
                ```
                2. Tag:
                   ```sh
                git tag v1
                   ```
                3. Push
                ---
                Be careful throughout.
                """));

    assertThat(steps).hasSize(3);
    assertThat(own(steps.get(0))).contains("not a heading", "not a step");
    assertThat(own(steps.get(1))).contains("git tag v1");
    assertThat(steps)
        .allSatisfy(step -> assertThat(prompt(step)).containsOnlyOnce("Be careful throughout."));
  }

  @Test
  void workAboveAListOrBetweenStepsIsGivenToSomebody() throws IOException {
    assertThat(outline("## Phase 1: Start\n```bash\nmake\n```\n1. Look\n## Phase 2\n1. Rest"))
        .containsExactly("Phase 1: Start > phase-1-start", "Phase 2 > 1-rest");
    List<StepView> steps =
        agents(load("```sh\nmake\n```\n## Step 1\nPlan.\n## Pause\nAsk first.\n## Step 2\nGo."));
    assertThat(own(steps.getFirst())).contains("Ask first.");
    assertThat(prompt(steps.getFirst())).contains("before its steps, do that too");
  }

  @Test
  void windowsLineEndsAndAByteOrderMarkChangeNothing() throws IOException {
    String text = "---\ndescription: Ship\n---\n## Phase 1: Go\n1. Build\n   - fast\n2. Ship\n";

    assertThat(
            agents(load("\uFEFF" + text.replace("\n", "\r\n"))).stream()
                .map(MarkdownFormsTest::prompt))
        .containsExactlyElementsOf(
            agents(load(text)).stream().map(MarkdownFormsTest::prompt).toList());
  }

  @Test
  void onlyAFileWithoutTextIsRefused() throws IOException {
    assertThatThrownBy(() -> load("---\ndescription: Nothing\n---\n"))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageContaining("ship.md: there is no text");
    assertThat(load("README.md", "1. Add a file here\n2. Run it").warnings())
        .anyMatch(warning -> warning.contains("whole text"));
    assertThat(load("```\n1. Build").warnings())
        .anyMatch(warning -> warning.contains("ship.md:1: this code block is never closed"));
  }

  @Test
  void aSlashCommandWithoutStepsIsOneAndItsDiagramIsOnlyContext() throws IOException {
    MarkdownWorkflow loaded =
        load(
            ".claude/commands/git/tidy.md",
            "---\nargument-hint: [a] [b]\n---\n```mermaid\nflowchart TD\n```\nTidy up.");

    assertThat(agents(loaded))
        .singleElement()
        .extracting(MarkdownFormsTest::own)
        .asString()
        .contains("flowchart TD", "Tidy up.");
    assertThat(loaded.warnings())
        .hasSize(2)
        .anyMatch(warning -> warning.contains("tidy.md:4: the Mermaid diagram is context"));
    assertThat(MarkdownWorkflow.find(project)).containsOnlyKeys("git:tidy");
  }

  @Test
  void badFrontMatterIsReportedAndTheStepsStillLoad() throws IOException {
    assertThat(load("---\nmodel: fast: now\n---\n1. Build").warnings())
        .singleElement()
        .asString()
        .contains("ship.md:2: not valid YAML");
  }

  @Test
  void aSkillIsInlinedFromTheStepThatNamesItToTheEndOfItsPhase() throws IOException {
    skill("root-cause", "ROOT RULES. Then use red-green.");
    skill("red-green", "RED RULES");
    skill("brainstorming", "STORM RULES");
    skill("review", "REVIEW RULES");
    MarkdownWorkflow loaded =
        load(
            """
            ## Phase 1: Find
            1. Review the report in docs/root-cause.md
            2. 调用 `root-cause` Skill
            3. Read the log
            4. Use @kit:brainstorming to list causes
            ## Phase 2: Mend
            5. Use no-such-skill
            6. /red-green
            """);
    List<StepView> steps = agents(loaded);

    assertThat(steps)
        .extracting(step -> step.id().charAt(0))
        .containsExactly('1', '3', '4', '5', '6');
    assertThat(prompt(steps.get(0))).doesNotContain("RULES");
    assertThat(prompt(steps.get(1)))
        .contains("ROOT RULES", "red-green/SKILL.md")
        .doesNotContain("STORM", "RED RULES");
    assertThat(prompt(steps.get(2))).contains("ROOT RULES", "STORM RULES");
    assertThat(prompt(steps.get(3)))
        .doesNotContain("RULES")
        .contains("No skill named no-such-skill");
    assertThat(prompt(steps.get(4))).contains("RED RULES");
    assertThat(loaded.warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).contains("ship.md:3: this step only names a skill"),
            warning ->
                assertThat(warning).contains("ship.md:7: the skill 'no-such-skill' is missing"));
  }

  @Test
  void onlyAPlainStatementPromisesAFile() throws IOException {
    Map<String, List<String>> promises =
        Map.of(
            "Read `a.md` and write the findings to `docs/b.md`.", List.of("docs/b.md"),
            "Update CHANGELOG.md and README.md", List.of("CHANGELOG.md", "README.md"),
            "在 `bugs.md` 记录原因", List.of("bugs.md"),
            "创建以下文件：\n   - `a.md` — 计划\n   - `b.md`", List.of("a.md", "b.md"),
            "Write the tests described in `spec.md`", List.of(),
            "If it is large, create `plan.md`", List.of(),
            "If it is large:\n   - Create `plan.md`", List.of(),
            "Do not create `notes.md`", List.of(),
            "Create `specs/<name>/plan.md`", List.of(),
            "Write to `../outside.md`", List.of());
    for (var promise : promises.entrySet()) {
      String prompt = prompt(agents(load("1. " + promise.getKey())).getFirst());

      assertThat(
              Pattern.compile("has written (.*)\\.")
                  .matcher(prompt)
                  .results()
                  .map(file -> file.group(1)))
          .as(promise.getKey())
          .containsExactlyElementsOf(promise.getValue());
    }
  }

  @Test
  void limitsHoldJustUnderAndRefuseJustOver() throws IOException {
    assertThat(agents(load("a.md", "1. Go\n".repeat(200)))).hasSize(200);
    assertThat(agents(load("a.md", "1. Go\n" + "x\n".repeat(9_998) + "x".repeat(10_000))))
        .hasSize(1);
    assertThatThrownBy(() -> load("a.md", "x\n".repeat(10_001)))
        .hasMessageContaining("10,000 lines");
    assertThatThrownBy(() -> load("a.md", "x".repeat(10_001)))
        .hasMessageContaining("a.md:1: this line is longer");
    assertThatThrownBy(() -> load("a.md", "1. Go\n".repeat(201)))
        .hasMessageContaining("a.md:201: more than 200 steps");
    assertThatThrownBy(() -> load("a.md", "x".repeat(1_000_001)))
        .hasMessageContaining("1,000,000 bytes");
  }
}
