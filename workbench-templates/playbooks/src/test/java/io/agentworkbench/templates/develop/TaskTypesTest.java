package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class TaskTypesTest extends SceneTest {
  @Test
  void anL2ChangeIsPlannedImplementedCheckedAndReviewed() throws Exception {
    RunResult<DevelopResult> run = scene.run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps()).containsExactly("intake", "plan", "implement", "review");
    assertThat(run.output())
        .isEqualTo(
            new DevelopResult(
                Verdict.PASS,
                "Implement",
                Optional.of("L2"),
                "It greets.",
                List.of("src/app.txt"),
                ".agents/workflow/tasks/run/overview.md"));
    assertThat(scene.documents())
        .containsExactlyInAnyOrder("overview.md", "handoff.md", "test-report.md", "review.md");
    assertThat(scene.document("overview.md").lines().filter(line -> line.startsWith("## ")))
        .containsExactly(
            "## Status",
            "## Workspace Baseline",
            "## Intent",
            "## Participants",
            "## Artifact Index",
            "## Key Changes and Decision Index",
            "## Implementation Understanding",
            "## Verification Summary",
            "## Approvals and Review Package",
            "## Open Risks, Next Steps and Knowledge Candidates");
    assertThat(scene.document("overview.md"))
        .contains(
            "Modified before the task: `notes.txt`",
            "| reviewer | fake | gpt-6 | gpt | 1 |",
            "No material decisions",
            "**RECOMMENDED**");
    assertThat(scene.requests("implement").getFirst().data().get("task contract").asText())
        .contains(
            "Task ID: run",
            "Agent Role: implementer",
            "Task Type: Implement",
            "Goal",
            "Model Preference / Thinking",
            "Skills",
            "References",
            "Workspace Baseline",
            "Scope",
            "Context",
            "Retrieval",
            "Time Budget",
            "Deliverables",
            "Constraints",
            "Acceptance Criteria",
            "Decision Authority",
            "Developer Review Requirement",
            "Final Response",
            "1. Edit src/app.txt");
    assertThat(scene.sh("git rev-list --count --all")).isEqualTo("1\n");
  }

  @Test
  void documentationIsWrittenByMainWithoutChecksOrReview() {
    scene
        .says(
            "intake",
            "{type: DOCUMENTATION, allowedPaths: [docs], impact: {textOnly: true, files: 1, lines: 90, concerns: []}}")
        .does("change", in -> in.sh("mkdir docs && seq 90 >docs/a.md"));

    RunResult<DevelopResult> run =
        scene.run(DevelopRequest.of("Write the docs").withChecks(List.of("false")));

    scene.is(Verdict.PASS);
    assertThat(run.output().level()).contains("L0");
    assertThat(scene.steps()).containsExactly("intake", "change");
    assertThat(scene.documents()).containsExactly("overview.md");
  }

  @Test
  void researchRunsSideBySideAndKeepsFactsApart() {
    CountDownLatch both = new CountDownLatch(2);
    Scene.Deed meet =
        in -> {
          both.countDown();
          both.await();
        };
    scene
        .says("intake", "{type: RESEARCH, repoResearch: ['How?'], webResearch: ['Why?']}")
        .says("web-research", "facts: [{statement: From memory, source: ''}]")
        .does("repo-research", meet)
        .does("web-research", meet)
        .run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps())
        .containsExactlyInAnyOrder("intake", "repo-research", "web-research", "assess");
    assertThat(scene.documents()).containsExactlyInAnyOrder("overview.md", "research.md");
    assertThat(scene.document("research.md"))
        .contains(
            "### Facts\n\n- It says old (`src/app.txt:1`)",
            "### Facts\n\nNone.\n\n### Inferences\n\n- From memory");
  }

  @Test
  void majorArchitectureIsPlannedByTheExpert() {
    scene
        .says("intake", "{type: PLAN, impact: " + Scene.impact(9, 900, "MAJOR_ARCHITECTURE") + "}")
        .run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps()).containsExactly("intake", "plan", "assess");
    assertThat(scene.requests("plan").getFirst().role()).contains("expert");
    assertThat(scene.document("plan.md"))
        .contains(
            "## Goal",
            "## Scope",
            "## Contracts",
            "## Steps",
            "## Tests",
            "## Risks",
            "## Rollback");
  }

  @Test
  void aTicketIsWrittenAndNothingChanges() {
    scene.says("intake", "type: ISSUE").run();

    scene.is(Verdict.PASS);
    assertThat(scene.document("plan.md")).startsWith("# Ticket: ");
    assertThat(scene.read("src/app.txt")).isEqualTo("old\n");
  }

  @Test
  void aReviewOfUncommittedWorkBlocksOnADefectAndMendsNothing() {
    scene
        .says("intake", "{type: REVIEW, allowedPaths: []}")
        .says("review", "findings: [" + Scene.P1 + "]")
        .run();

    scene.is(Verdict.BLOCKED);
    assertThat(scene.steps()).containsExactly("intake", "review");
    assertThat(scene.requests("review").getFirst().prompt()).contains("+my unfinished thought");
    assertThat(scene.document("review.md"))
        .contains(
            "| ID | Severity | File:Line | Issue | Evidence | Suggested Fix |",
            "| F1 | P1 | `src/app.txt:1` | It greets nobody | seen | mend |");
  }

  @Test
  void aTestRunIsReportedByTheEngineAndTheTester() {
    scene.says("intake", "{type: TEST, reportOnly: true}").run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps()).containsExactly("intake", "test", "assess");
    assertThat(scene.document("test-report.md")).contains("| green |", "## Tester");
  }

  @Test
  void aDiagnosisAloneEndsWithItsReport() throws Exception {
    scene.write("src/app.txt", "broken\n");

    scene.says("intake", "{type: DEBUG, reportOnly: true}").run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps()).containsExactly("intake", "diagnose", "assess");
    assertThat(scene.documents()).containsExactlyInAnyOrder("overview.md", "debug-report.md");
  }

  @Test
  void aFixIsLevelledByItsOwnSize() {
    scene.develop.checks("grep -q hello src/app.txt && echo 'ok 1 - greets' && echo 1..1");
    RunResult<DevelopResult> run =
        scene.says("intake", "{type: DEBUG, impact: " + Scene.impact(9, 900) + "}").run();
    scene.is(Verdict.PASS);
    assertThat(run.output().level()).contains("L1");
    assertThat(scene.steps()).containsExactly("intake", "diagnose", "change");
    assertThat(scene.document("test-report.md")).contains("| red | green |");
    assertThat(scene.document("overview.md")).contains("Evidence: 1 test passed");
  }

  @Test
  void aSmallChangeWhoseTestsCannotBeCountedIsReviewed() {
    RunResult<DevelopResult> run = scene.says("intake", "impact: " + Scene.impact(1, 2)).run();

    assertThat(scene.is(Verdict.PASS).steps()).containsExactly("intake", "change", "review");
    assertThat(run.output().level()).contains("L1");
    assertThat(scene.document("overview.md")).contains("Evidence: exit code only.");
  }

  @Test
  void anImplementerWhoDisputesATestIsAnsweredAtNoCostInFixRounds() {
    scene.says("implement", "{status: DISPUTED, summary: The test wants rudeness}", "{}").run();
    scene.is(Verdict.NEEDS_USER_DECISION).reply(Reply.value("dana", "Be polite."));

    assertThat(scene.is(Verdict.PASS).requests("implement").getLast().prompt())
        .contains("The user replied: Be polite.");
    assertThat(scene.document("overview.md")).contains("Fix rounds: 0");
  }

  @Test
  void aFaultThatIsNotReproducedIsNotFixed() {
    scene.says("intake", "type: DEBUG").says("diagnose", "reproduction: ''").run();

    scene.is(Verdict.INCOMPLETE);
    assertThat(scene.steps()).containsExactly("intake", "diagnose");
    assertThat(scene.document("debug-report.md")).contains("Not reproduced");
  }

  @Test
  void aMixedTaskIsResearchedAndThenImplemented() {
    scene.says("intake", "{type: MIXED, repoResearch: ['How?']}").run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps())
        .containsExactly("intake", "repo-research", "plan", "implement", "review");
    assertThat(scene.requests("implement").getFirst().prompt())
        .contains("Fact: It says old (src/app.txt:1)");
  }

  @Test
  void aDryRunReachesItsEndAndWritesNothing() throws Exception {
    RunResult<DevelopResult> run =
        scene.run(
            DevelopRequest.of("Greet")
                .withChecks(List.of("touch ran"))
                .withMayChange(List.of("**")),
            RunOptions.defaults().asDryRun());

    assertThat(run.output().verdict()).isEqualTo(Verdict.INCOMPLETE);
    scene.is(Verdict.INCOMPLETE);
    assertThat(scene.steps()).isEmpty();
    assertThat(scene.sh("git status --porcelain --ignored")).isEqualTo(" M notes.txt\n");
  }
}
