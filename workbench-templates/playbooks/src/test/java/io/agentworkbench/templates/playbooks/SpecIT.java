package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecIT extends SpecFixture {
  @Test
  void strictModeAsksFirstAndStopsAfterEachDocument() {
    site.says(
        "questions", Site.yaml("questions: ['In which language?']"), Site.yaml("questions: []"));

    RunResult<SpecResult> run = site.run(spec, "Greet");
    assertThat(run.questions().getFirst().text()).contains("1. In which language?");
    run = site.reply(spec, run, Reply.value("tester", "In Welsh"));
    assertThat(site.root.resolve(REQUIREMENTS)).doesNotExist();
    run = approve(run, "PLAN.md", REQUIREMENTS, DESIGN, TASKS);

    assertThat(site.prompts("draft")).hasSize(4).allMatch(prompt -> prompt.contains("In Welsh"));
    assertThat(run.output().features())
        .containsExactly(
            new SpecResult.Feature(
                "greet", "specs/greet", Map.of("1.1", List.of("1"), "1.2", List.of("2"))));
  }

  @Test
  void anEditOfAnEarlierDocumentIsKeptAndTheLaterOnesAreDerivedAgain() throws IOException {
    RunResult<SpecResult> run = approve(site.run(spec, "Greet"), "PLAN.md", REQUIREMENTS, DESIGN);
    site.edit(REQUIREMENTS, "wave.", "wave.\n3. THE app SHALL smile.");
    site.edit(REQUIREMENTS, "\n", "\r\n");
    String edited = site.read(REQUIREMENTS);
    drafts(DESIGN, "# Design, with a smile\nNo properties: it takes no input.");
    drafts(TASKS, TASKS_TEXT.replace("1.2_", "1.2, 1.3_"));

    run = approve(run, TASKS, REQUIREMENTS + " has changed", DESIGN, TASKS);

    assertThat(site.read(REQUIREMENTS)).isEqualTo(edited);
    assertThat(drafted()).containsExactly("PLAN.md", REQUIREMENTS, DESIGN, TASKS, DESIGN, TASKS);
    assertThat(site.prompts("draft").getLast()).contains("SHALL smile", "with a smile");
    assertThat(run.output().features().getFirst().trace()).containsEntry("1.3", List.of("2"));
  }

  @Test
  void aWishForChangesGoesToTheWriterAndApprovesNothing() {
    drafts("PLAN.md", PLAN_TEXT, PLAN_TEXT + "Politely.");

    RunResult<SpecResult> run =
        site.reply(spec, site.run(spec, "Greet"), Reply.requestChanges("tester", "Be polite"));

    assertThat(site.prompts("draft"))
        .hasSize(2)
        .last()
        .asString()
        .contains("Be polite", "Greet people.");
    assertThat(run.questions().getFirst().shown().get("document").asText()).endsWith("Politely.");
  }

  @Test
  void aLaterRunWithoutAGoalBringsOnlyStaleDocumentsUpToDate() throws IOException {
    light();
    assertThat(site.run(spec, "Greet").replies()).isEmpty();
    assertThat(site.run(spec, "").output().written()).isEmpty();
    site.edit(TASKS, "[ ] 1.", "[x] 1.");
    site.edit(DESIGN, "# Design", "# Another design");
    drafts(TASKS, TASKS_TEXT, TASKS_TEXT.replace("[ ] 1.", "[x] 1."));

    assertThat(site.run(spec, "").output().written()).containsExactly(TASKS);
    assertThat(site.prompts("draft").getLast())
        .contains("The finished task 'Write part 1' is gone");
  }

  @Test
  void aDraftThatWasSavedJustBeforeACrashIsNotPaidForAgain() {
    light();
    site.crashAtEndOf("save");
    RunResult<SpecResult> run = site.run(spec, "Greet");
    site.host = engine -> engine;

    run = site.resume(spec, run, ResumeOptions.defaults());

    assertThat(drafted()).containsExactly("PLAN.md", REQUIREMENTS, DESIGN, TASKS);
    assertThat(run.output().written()).isEqualTo(drafted());
  }

  @Test
  void aPlanThatWasThereLosesNoLine() throws IOException {
    light();
    site.write("PLAN.md", "# Plan\r\n\r\nShip by May.\r\n\r\n## Feature: old\r\n");
    drafts("PLAN.md", PLAN_TEXT, "# Plan\nShip by May.\n## Feature: old\n## Feature: greet");

    assertThat(site.run(spec, "Greet").output().features())
        .extracting(SpecResult.Feature::name)
        .containsExactly("greet");
    assertThat(site.read("PLAN.md")).contains("Ship by May.\r\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PLAN.md | greet | ../../up | names a folder
          requirements | WHEN they arrive THEN greet | it greets | write 1.1 as a scenario
          requirements | (ADDED) | '' | does not alter
          tasks | 1.2_ | 1.1_ | No task takes on requirement 1.2
          tasks | 1.2_ | 1.2, 7.1_ | cites requirement 7.1
          tasks | [ ] 2. | [ ]* 2. | No task takes on requirement 1.2
          tasks | [ ] 2. | [x] 2. | has not been built
          tasks | none | 2 | 1 -> 2 -> 1
          """)
  void aDraftThatStaysFaultyIsNeverSaved(String name, String from, String to, String reason) {
    light();
    String path = name.contains(".") ? name : "specs/greet/" + name + ".md";
    drafts(path, drafts.get(path).getFirst().replace(from, to));

    RunResult<SpecResult> run = site.run(spec, "Greet");

    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    assertThat(run.failures().getFirst().message()).contains(reason);
    assertThat(site.root.resolve(path)).doesNotExist();
  }

  @Test
  void aDesignDerivesPropertiesAndATaskTestsEach() throws IOException {
    light();
    site.write(".agents/skills/writing-plans/SKILL.md", "Number the steps.");
    String design =
        "**Property 1: Named**\r\n\r\n*For any* name, it is greeted.\r\n\r\n**Validates: Requirements 1.1, 1.2**";
    drafts(DESIGN, "# Design", design);
    drafts(TASKS, TASKS_TEXT + "  - _Properties: 2_", TASKS_TEXT + "  - **Property 1: Named**");

    RunResult<SpecResult> run = site.run(spec, "Greet");

    assertThat(run.succeeded()).as("%s", run.failures()).isTrue();
    assertThat(run.rejections()).hasSize(2);
    assertThat(run.rejections().getFirst().reason()).contains("There is no property");
    assertThat(run.rejections().getLast().reason())
        .contains("No task tests property 1", "Task 2 tests property 2, and the design has none");
    assertThat(site.prompts("draft").getLast()).contains("Number the steps.");
    assertThat(site.prompts("draft").getFirst()).doesNotContain("Number the steps.");
  }

  @Test
  void aPropertyMustFollowFromARequirementThatExists() {
    light();
    drafts(
        DESIGN, "### Property 1: A\nValidates: 9.9\n### Property 2: B\n## Notes\nValidates: 1.1");

    assertThat(site.run(spec, "Greet").failures().getFirst().message())
        .contains("validates requirement 9.9", "Property 2 follows from no requirement");
  }

  @Test
  void anotherWorkflowCanCallSpecAndThenBuild() {
    light();
    site.says("develop", Site.yaml("{status: STUCK, summary: No idea}"));
    Workflow<String, BuildResult> both =
        Workflow.define(
            "both",
            String.class,
            BuildResult.class,
            (flow, goal) -> {
              Ref<BuildRequest> request =
                  flow.call("spec", spec, goal)
                      .map(it -> BuildRequest.of(it.features().getFirst().folder()));
              return flow.call("build", Build.builder().checks("true").build(), request);
            });

    RunResult<BuildResult> run = site.run(both, "Greet");

    assertThat(BuildFixture.statuses(run)).containsExactly("1 FAILED", "2 NOT_STARTED");
    assertThat(run.succeeded()).isFalse();
  }

  @Test
  void strictModeWantsEarsSentences() {
    drafts(REQUIREMENTS, EARS.replace("THEN THE app SHALL wave", "it should wave"));

    assertThat(approve(site.run(spec, "Greet"), "PLAN.md").failures().getFirst().message())
        .contains("Line 5: write 1.2 as an EARS sentence");
  }

  @Test
  void aPlannerThatStartsCodingBlocksTheRun() {
    site.on(
        "draft",
        request -> {
          site.write("src/app.txt", "eager\n");
          return Map.of("markdown", PLAN_TEXT, "note", "");
        });

    assertThat(site.run(spec, "Greet").failures())
        .extracting(Failure::kind)
        .containsExactly(Failure.Kind.BREACH);
  }
}
