package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsIT extends SceneTest {
  @Test
  void aProjectReplacesPromptsAndDocuments() throws Exception {
    scene.write(".agents/workbench/prompts/develop/implement.md", "Write it in verse.");
    scene.write(
        ".agents/workbench/documents/develop/handoff.md", "# {{taskId}}: {{handoff.summary}}");
    scene.develop.project(scene.root);

    scene.run();

    assertThat(scene.is(Verdict.PASS).requests("implement").getFirst().prompt())
        .startsWith("Write it in verse.");
    assertThat(scene.document("handoff.md")).isEqualTo("# run: It greets.\n");
  }

  @Test
  void skillsAreSentWithThoseTheyCallOnAndRecordedInTheHandoff() throws Exception {
    scene.write(
        ".agents/skills/tdd/SKILL.md",
        "---\nname: tdd\ndisable-model-invocation: true\n---\nTest first. Use the `small-steps` skill.\n");
    scene.write(
        ".agents/skills/small-steps/SKILL.md", "---\nname: small-steps\n---\nTake small steps.\n");
    scene.write(
        ".agents/skills/writing-plans/SKILL.md",
        "---\nallowed-tools: Bash(gh pr *)\n---\nNumber the steps.");
    scene.write(
        ".agents/skills/test-driven-development/SKILL.md",
        "---\ndisallowed-tools: Write\n---\nOnly think.");
    scene.write(".agents/skills/systematic-debugging/SKILL.md", "Find the cause.");
    scene.write(".agents/skills/code-review/SKILL.md", "---\nhooks: {Stop: [x]}\n---\nGuarded.");
    scene.develop.requiredSkill("implementer", "tdd").optionalSkill("implementer", "absent");

    scene.run();

    assertThat(scene.is(Verdict.PASS).requests("implement").getFirst().prompt())
        .contains("Test first.", "Take small steps.", "Skills: tdd (required)");
    assertThat(scene.requests("review").getFirst().prompt())
        .doesNotContain("Test first.", "Guarded.");
    assertThat(scene.requests("plan").getFirst().prompt())
        .contains("Number the steps.", "Skills: writing-plans (optional)")
        .doesNotContain("Find the cause.");
    assertThat(scene.requests("plan").getFirst().commands()).isEmpty();
    assertThat(scene.requests("implement").getFirst().prompt()).doesNotContain("Only think.");
    assertThat(scene.requests("intake").getFirst().prompt()).doesNotContain("Number the steps.");
    assertThat(scene.document("overview.md"))
        .contains(
            "- Skill writing-plans, from `%s/.agents/skills/writing-plans`: plan"
                .formatted(scene.root));
    assertThat(scene.document("handoff.md"))
        .contains(
            "| tdd (required) | yes | in the prompt | small-steps (sent along) | rules inlined |",
            "| absent (optional) | no | no | none | skipped |");
  }

  @Test
  void aMissingRequiredSkillStopsTheRunBeforeAnySpend() {
    scene.develop.requiredSkill("reviewer", "absent");

    scene.run();

    assertThat(scene.is(Verdict.INCOMPLETE).steps()).isEmpty();
    assertThat(scene.stop()).contains(".agents/skills/absent/SKILL.md");
  }

  @Test
  void aNamedSkillWithHooksStopsTheRunBeforeAnySpend() throws Exception {
    scene.write(".agents/skills/guard/SKILL.md", "---\nhooks: {PreToolUse: [x]}\n---\nMind.");
    scene.develop.optionalSkill("reviewer", "guard");

    scene.run();

    assertThat(scene.is(Verdict.INCOMPLETE).steps()).isEmpty();
    assertThat(scene.stop()).contains("'hooks' may restrict");
  }

  @Test
  void aFolderWithoutGitIsRefusedBeforeAnySpend() throws Exception {
    scene.sh("rm -rf .git");

    scene.run();

    assertThat(scene.is(Verdict.INCOMPLETE).steps()).isEmpty();
    assertThat(scene.stop()).contains("git init");
  }

  @Test
  void knowledgeIsWrittenWhereAuthorisedAndOtherwiseListed() {
    scene.develop.knowledgePaths("docs");

    RunResult<DevelopResult> run =
        scene
            .says(
                "implement",
                """
        knowledge:
        - {kind: ADR, path: docs/adr/1.md, text: Greet first}
        - {kind: AGENT_RULES, path: AGENTS.md, text: Be kind}
        - {kind: ADR, path: docs/../README.md, text: Sneak out}
        - {kind: SKILL, path: docs/run.sh, text: echo code}
        """)
            .says("lessons", rulings("docs/../README.md"), rulings("README.md"))
            .run();

    assertThat(scene.is(Verdict.PASS).read("docs/adr/1.md")).isEqualTo("Greet first\n");
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt", "docs/adr/1.md");
    assertThat(List.of("AGENTS.md", "README.md", "docs/run.sh"))
        .noneMatch(path -> Files.exists(scene.root.resolve(path)));
    assertThat(scene.document("overview.md"))
        .contains("`docs/adr/1.md` (written)", "`AGENTS.md` (not written): Be kind");
  }

  private static String rulings(String third) {
    return """
        lessons:
          - {keepAs: ADR, reason: r, path: docs/adr/1.md}
          - {keepAs: AGENT_RULES, reason: r, path: AGENTS.md}
          - {keepAs: ADR, reason: r, path: %s}
          - {reason: It is code, path: docs/run.sh}
        """
        .formatted(third);
  }

  @Test
  void anotherWorkflowCanCallIt() {
    Workflow<String, DevelopResult> outer =
        Workflow.define(
            "outer",
            String.class,
            DevelopResult.class,
            (flow, goal) ->
                flow.call("first", scene.develop.build(), goal.map(DevelopRequest::of)));

    try (Workbench workbench = scene.workbench()) {
      DevelopResult result =
          workbench.run(outer, "Greet", RunOptions.defaults().withId("r")).output();

      assertThat(result.overview()).isEqualTo(".agents/workflow/tasks/r-first/overview.md");
      assertThat(scene.read(result.overview())).contains("**PASS**");
    }
  }

  @Test
  void aTaskThatCostsMoreThanUsualGetsARetrospective() {
    scene.develop.usualCostUsd(new BigDecimal(3));

    scene.run();

    assertThat(scene.is(Verdict.PASS).document("retro.md")).contains("Unusual cost: $4");
  }

  @Test
  void theContractNamesCodeGraphWhereTheProjectHasIt() throws Exception {
    scene.write(".codegraph/index", "");

    scene.run();

    assertThat(scene.requests("plan").getFirst().prompt()).contains("Retrieval: CodeGraph");
  }

  @Test
  void evenASmallChangeWaitsForADeveloperOnRequest() {
    scene
        .says("intake", "impact: " + Scene.impact(1, 2))
        .run(DevelopRequest.of("Greet").requiringDeveloperReview());

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).document("overview.md"))
        .contains("· L1 ·", "**REQUIRED** (the user asked for it)");
  }
}
