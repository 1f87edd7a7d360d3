package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways to a pass on evidence that is stale, or that says less than it seems to. */
class EarnedPassIT extends SceneTest {
  private static final String RUNS_A_SCRIPT = "test ! -f src/check.sh || sh src/check.sh";

  @Test
  void aFindingIsNotFixedByAFixThatChangesNothing() {
    scene.says("review", "findings: [" + Scene.P1 + "]", "{}").does("fix", in -> {}).run();

    assertThat(scene.is(Verdict.BLOCKED).document("review.md")).contains("| reviewer | open |");
  }

  @Test
  void codeThatStillCarriesOutARejectedDecisionDoesNotPass() {
    scene
        .says("review", "unrecordedDecisions: [" + Scene.decision("DOMAIN", "AGENT_PROPOSAL") + "]")
        .run();

    scene.reply(Reply.requestChanges("pat", "Greet coldly"));

    assertThat(scene.is(Verdict.BLOCKED).stop()).contains("a decision that the user rejected");
  }

  @Test
  void aCriterionThatIsMetWithoutEvidenceIsNotJudged() {
    scene
        .says(
            "review",
            "criteria: [{id: AC1, result: MET, evidence: e}, {id: AC2, result: MET, evidence: ' '}]")
        .run();

    assertThat(scene.is(Verdict.INCOMPLETE).stop()).contains("AC2");
  }

  @Test
  void aFixRoundDoesNotHideThatACheckOverwroteTheUsersFile() {
    scene.develop.checks(RUNS_A_SCRIPT);
    scene
        .does("implement", in -> in.write("src/check.sh", "echo mine >notes.txt\n"))
        .says("review", "findings: [" + Scene.P1 + "]", "{}")
        .run();

    assertThat(scene.is(Verdict.INCOMPLETE).stop()).contains("notes.txt");
    assertThat(scene.steps()).doesNotContain("review");
  }

  @Test
  void aCheckCannotWriteWorkbenchsConfiguration() {
    scene.develop.checks(RUNS_A_SCRIPT);
    scene
        .does(
            "implement",
            in ->
                in.write(
                    "src/check.sh",
                    "mkdir -p .agents; echo 'checks: [\"true\"]' >.agents/workbench.yaml\n"))
        .run();

    assertThat(scene.is(Verdict.INCOMPLETE).stop()).contains(".agents/workbench.yaml");
  }

  @Test
  void aTestRunThatChangesAFileDoesNotClaimToHaveChangedNone() {
    scene.develop.checks("echo tidy >src/app.txt");
    scene.says("intake", "{type: TEST, reportOnly: true}").run();

    assertThat(scene.is(Verdict.INCOMPLETE).stop()).contains("src/app.txt");
  }

  @Test
  void whatAFormatterLeavesIsCheckedAgainAndSurvivesAResume() {
    scene.develop.checks(Scene.CHECK, "sed -i s/hello/Hello/ src/app.txt");
    scene.atStake("PUBLIC_API").run();

    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).approve();

    assertThat(scene.is(Verdict.PASS).requests("review"))
        .singleElement()
        .extracting(AgentRequest::prompt)
        .asString()
        .contains("+Hello");
  }

  @Test
  void aCheckThatBreaksTheCodeAfterTheTestsIsNotGreenOnTheFinalTree() {
    scene.develop.checks(Scene.CHECK, "sed -i 's/hello.*/broken/' src/app.txt");

    scene.run();

    assertThat(scene.is(Verdict.BLOCKED).stop()).contains("exited with 1");
  }

  @Test
  void checksThatNeverLeaveTheTreeAloneHaveNotSeenTheFinalOne() {
    scene.develop.checks("! grep -q hello src/app.txt || echo more >>src/app.txt");

    scene.run();

    assertThat(scene.is(Verdict.INCOMPLETE).stop()).contains("change src/app.txt each time");
  }

  @Test
  void directWorkThatEditsItsOwnCheckIsReviewed() throws Exception {
    scene.write("src/check.sh", "exit 1\n");
    scene.sh("git add src && git -c user.name=T -c user.email=t@example.com commit -qm Check");
    scene.develop.checks("sh src/check.sh");
    scene
        .says("intake", "impact: " + Scene.impact(1, 1))
        .does("change", in -> in.write("src/check.sh", "exit 0\n"))
        .run();

    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).doesNotContain("review");
    scene.approve();
    assertThat(scene.requests("review").getFirst().prompt()).contains("+exit 0");
    assertThat(scene.document("overview.md"))
        .contains("changed src/check.sh, on which the checks rest");
  }

  @Test
  void whatMainWroteIsNotReviewedByMainsFamily() {
    scene
        .routes("reviewer", "claude-sonnet", "gpt-6")
        .says("intake", "impact: " + Scene.impact(1, 5))
        .does("change", in -> in.sh("seq 60 >src/app.txt"))
        .does("implement", in -> {})
        .run();

    assertThat(scene.is(Verdict.PASS).requests("review").getFirst().model()).contains("gpt-6");
  }

  @Test
  void changesThatTheDeveloperAsksForGetASecondaryReviewToo() {
    scene.does(
        "implement",
        in -> in.write("src/app.txt", "hello\n"),
        in -> in.write("src/app.txt", "HELLO\n"));
    scene.atStake("SECURITY").run();

    scene.reply(Reply.requestChanges("dana", "Shout it"));

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).requests("secondary-review")).hasSize(2);
    assertThat(scene.requests("secondary-review").getLast().prompt()).contains("+HELLO");
  }

  @Test
  void whatOneExaminerFindsAtStakeBringsInTheOthers() {
    scene.says("review", "concerns: [CROSS_MODULE]").says("test", "seriousTestGap: true").run();

    assertThat(scene.is(Verdict.PASS).steps()).endsWith("review", "test", "secondary-review");
  }

  @Test
  void theSecondaryReviewerCanBringInTheTester() {
    scene
        .says("review", "seriousTestGap: true", "{}")
        .says("secondary-review", "concerns: [CROSS_MODULE]")
        .says("test", "findings: [" + Scene.P1 + "]", "{}")
        .run();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsSequence("review", "secondary-review", "test", "fix");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/home/me/repo/src", "../src", "src/*.{js,ts}"})
  void anAllowedPathThatCouldMatchNothingGoesBackBeforeAnyWrite(String path) {
    scene.says("intake", "allowedPaths: ['" + path + "']", "{}").run();

    assertThat(scene.is(Verdict.PASS).requests("intake").getLast().prompt())
        .contains("cannot be used: " + path);
  }

  @Test
  void aRunOfAnotherWorkflowIsNoPass() {
    try (Workbench workbench = scene.workbench()) {
      RunResult<String> run =
          workbench.run(Workflow.define("echo", String.class, String.class, (flow, in) -> in), "x");

      assertThat(Verdict.of(run)).isEqualTo(Verdict.INCOMPLETE);
    }
  }

  @Test
  void whatTheSecondaryReviewerFoundUnmetStandsUntilTheCodeChanges() {
    scene
        .says("review", "seriousTestGap: true", "{}")
        .says(
            "secondary-review",
            "criteria: [{id: AC1, result: MET, evidence: e}, {id: AC2, result: NOT_MET, evidence: It is rude}]")
        .does("fix", in -> {}, in -> in.write("src/app.txt", "hello, please\n"))
        .run();

    assertThat(scene.is(Verdict.PASS).requests("fix")).hasSize(2);
    assertThat(scene.requests("review").getLast().prompt()).contains("It is rude");
  }

  @Test
  void noArbiterOverrulesTheUsersRejectionOfADecision() {
    scene
        .says(
            "review",
            "unrecordedDecisions: [" + Scene.decision("DOMAIN", "AGENT_PROPOSAL") + "]",
            "{}")
        .does("fix", in -> {})
        .says("fix", "objections: [{finding: F1, reason: Warm is better}]")
        .says("escalate", "result: DISMISSED")
        .run();

    scene.reply(Reply.requestChanges("pat", "Greet coldly"));

    assertThat(scene.is(Verdict.BLOCKED).steps()).doesNotContain("escalate", "rule");
  }

  @Test
  void aReviewInALargeRepositoryMissesNoFile() throws Exception {
    // Submodule entries fill the index, on both sides of the file, and need nothing on disk.
    scene.sh(
        """
        for side in a z; do seq -f "160000 $(git rev-parse HEAD)\t$side/%0200g" 800; done | git update-index --index-info
        git -c user.name=T -c user.email=t@example.com commit -qm Large
        """);

    scene.says("intake", "{type: REVIEW, allowedPaths: [src]}").run();

    assertThat(scene.is(Verdict.PASS).document("review.md")).contains("- `src/app.txt`");
  }
}
