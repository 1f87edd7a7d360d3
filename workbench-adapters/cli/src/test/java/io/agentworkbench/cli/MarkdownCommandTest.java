package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarkdownCommandTest {
  private CliFixture cli;

  @BeforeEach
  void start(@TempDir Path temp) {
    cli = new CliFixture(temp);
  }

  private static JsonNode answer(String status, String summary) {
    return Shape.toJson(Map.of("status", status, "summary", summary, "files", List.of()));
  }

  @Test
  void validateShowsEachPromptWithItsPreambleAndSkill() {
    cli.write("../home/.claude/skills/root-cause/SKILL.md", "---\nname: root-cause\n---\nAsk why.");
    cli.write(
        "ship.md",
        "Be gentle.\n```mermaid\ngraph TD\n```\n## Phase 1: Find\n1. Use root-cause\n2. Read\n3. Think");

    JsonNode json = cli.run("validate", "ship.md", "--json").exits(0).json();

    assertThat(json.path("steps"))
        .hasSize(2)
        .allSatisfy(
            step -> {
              assertThat(step.path("phase").asText()).isEqualTo("Phase 1: Find");
              assertThat(step.path("prompt").asText()).contains("Be gentle.", "Ask why.");
            });
    assertThat(json.path("notes").toString()).contains("Mermaid diagram is context");
    assertThat(cli.run("graph", "ship.md").exits(0).out()).contains("2-read");
  }

  @Test
  void aListShowsItsOrder() {
    cli.write("tasks.md", "- [ ] T001 A\n- [ ] T002 [P] B\n- [ ] T003 [P] C\n");

    assertThat(cli.run("validate", "tasks.md").exits(0).out())
        .contains("Order without a planner: T001; then T002, T003");
  }

  @Test
  void aFileWithoutStepsIsValidAndSaysHowToGetSome() {
    cli.write("notes.md", "# Notes\nNothing to do.");

    assertThat(cli.run("validate", "notes.md").exits(0).out()).contains("whole text", "## Steps");
  }

  @Test
  void aProjectWorkflowRunsByNameAsksAndGoesOn() {
    cli.write(".agents/workflows/bug-fix.md", "1. Agree on a plan\n2. Mend");
    cli.write(".agents/workflows/README.md", "Our workflows.");
    cli.agents().onStep("1-agree-on-a-plan").answer(answer("NEEDS_USER", "Which one?"));
    cli.agents().onStep("continue").answer(answer("DONE", "Agreed."));
    cli.agents().onStep("2-mend").answer(answer("NOT_APPLICABLE", "It was not broken."));

    assertThat(cli.run("run", "bug-fix", "--runtime", "fake", "--run-id", "r1").exits(4).err())
        .contains("1-agree-on-a-plan: started")
        .doesNotContain("project_rules");
    cli.run("answer", "r1", "The first").exits(0);

    assertThat(cli.run("resume", "r1").exits(0).out())
        .contains("2-mend: not applicable", "It was not broken.");
    assertThat(cli.agents().requests()).hasSize(3);
  }

  @Test
  void aSlashCommandTakesTheGoalAsItsArguments() {
    cli.write(".claude/commands/git/fix.md", "Fix issue $ARGUMENTS now.");
    cli.agents().on(request -> true).answer(answer("DONE", "Fixed."));

    cli.run("run", "git:fix", "--goal", "42", "--runtime", "fake").exits(0);

    assertThat(cli.agents().requests().getFirst().prompt()).contains("Fix issue 42 now.");
  }

  @Test
  void aTaskListGivesOneTaskPerCheckboxWhateverItIsCalled() {
    cli.write(
        "plan-b.md", "## Tasks\r\n- [x] 1. Plan\r\n  - [ ]* 1.1 Test\r\n- [P] means parallel\r\n");

    JsonNode tasks = cli.run("validate", "plan-b.md", "--json").exits(0).json().path("tasks");

    assertThat(tasks.findValuesAsText("id")).containsExactly("1", "1.1");
    assertThat(tasks.findValuesAsText("state")).containsExactly("done", "open");
    assertThat(cli.run("run", "plan-b.md", "--runtime", "fake").exits(2).err())
        .contains("is a task list");
  }

  @Test
  void aRoleOrSkillFileIsValidatedAsWhatItIs() {
    cli.write("critic.md", "---\nname: critic\ntools: Read\n---\n1. Doubt everything.");
    cli.write("broken.md", "---\nname: broken\nmodel: use: now\ntools: Read\n---\n1. Text.");
    cli.write("tidy/SKILL.md", "---\ndescription: Tidies\n---\n1. Sweep.");

    JsonNode role = cli.run("validate", "critic.md", "--json").exits(0).json();

    assertThat(role.at("/role/readOnly").asBoolean()).isTrue();
    assertThat(role.at("/steps/0/prompt").asText()).contains("Doubt everything.");
    assertThat(cli.run("validate", "broken.md").exits(2).out())
        .contains("broken.md:3: not valid YAML");
    assertThat(
            cli.run("validate", "tidy/SKILL.md", "--json")
                .exits(0)
                .json()
                .at("/skill/name")
                .asText())
        .isEqualTo("tidy");
  }

  @Test
  void everyRunHasTheRolesOfTheProjectAndABadOneIsReported() {
    cli.write(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\nmodel: opus\ntools: Read\n---\nDoubt everything.");
    cli.write(".claude/agents/bad.md", "---\ntools: Read: all\n---\nText.");
    cli.write(".agents/workbench.yaml", "roles:\n  reviewer:\n    commands: [git diff]\n");
    cli.gitRepository()
        .define(
            Workflow.define(
                "look",
                String.class,
                String.class,
                (flow, goal) -> flow.agent("review").role("reviewer").prompt("Look.")));
    cli.agents().onStep("review").answer("Fine.");

    CliFixture.Result result = cli.run("run", "look", "--goal", "x", "--runtime", "fake").exits(0);

    AgentRequest request = cli.agents().requests().getFirst();
    assertThat(request.prompt()).contains("Doubt everything.");
    assertThat(request.model()).contains("opus");
    assertThat(request.readOnly()).isTrue();
    assertThat(result.err()).containsOnlyOnce("bad.md:2: not valid YAML");
  }
}
