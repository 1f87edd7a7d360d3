package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The user changes the course of a task: at its plan, at its review, after its pass, or by its
 * checks.
 */
class CourseIT extends SceneTest {
  private static final DevelopRequest GREET = DevelopRequest.of("Greet the user");
  private static final String FOUND = "findings: [" + Scene.P1 + "]";

  private void eachImplementationDiffers() {
    scene.does(
        "implement",
        in -> in.write("src/app.txt", "hello\n"),
        in -> in.write("src/app.txt", "HELLO\n"),
        in -> in.write("src/app.txt", "HELLO!\n"));
  }

  @Test
  void thePlanAndItsCriteriaAreShownBeforeTheImplementerStarts() {
    scene.does(
        "implement",
        in -> {
          throw new IOException("Out of time");
        });
    assertThat(scene.run().messages())
        .extracting(Message::text)
        .anySatisfy(
            text ->
                assertThat(text)
                    .contains("Plan: Say hello", "- Edit src/app.txt", "- AC2: It is polite"));
  }

  @Test
  void aPlanUnderReviewIsQuestionedChangedAndApprovedBeforeAnyWrite() {
    RunResult<DevelopResult> run =
        scene.says("plan", "{}", "approach: Bow first").run(GREET.requiringPlanReview());
    assertThat(run.questions().getFirst().shown().get("plan").asText())
        .contains("Say hello", "AC1: It greets");
    run = scene.is(Verdict.NEEDS_USER_DECISION).reply(Reply.requestClarification("dana", "Why?"));
    assertThat(run.questions().getFirst().shown().get("your questions").asText())
        .contains("Because it is so");
    run = scene.reply(Reply.requestChanges("dana", "Bow"));
    assertThat(run.questions().getFirst().shown().get("plan").asText())
        .contains("Bow first", "AC3: The developer's request is carried out: Bow");
    assertThat(scene.read("src/app.txt")).isEqualTo("old\n");

    scene.approve();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "plan", "explain", "plan", "implement", "review");
    assertThat(scene.documents()).contains("plan.md").doesNotContain("retro.md");
  }

  @Test
  void aSmallChangeWaitsTooAndGetsAPlanIfTheUserWantsItOtherwise() {
    scene.says("intake", "impact: " + Scene.impact(1, 2)).run(GREET.requiringPlanReview());
    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).containsExactly("intake");
    scene.reply(Reply.requestChanges("dana", "Bow"));
    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).containsExactly("intake", "plan");
  }

  @Test
  void aChoiceOfArchitectureOrContractWaitsUnlessTheProjectIsShownToSettleIt() {
    RunResult<DevelopResult> run =
        scene
            .says(
                "plan",
                "decisions: "
                    + List.of(
                        Scene.decision("ARCHITECTURE", "AGENT_PROPOSAL"),
                        Scene.decision("CONTRACT", "PROJECT_CONVENTION")
                            .replace("src/app.txt:1", "It is common"),
                        Scene.decision("CONTRACT", "PROJECT_CONVENTION")
                            .replace("Greet warmly", "Keep the name")))
            .run();

    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).containsExactly("intake", "plan");
    assertThat(run.questions())
        .extracting(question -> question.text().substring(0, 2))
        .containsExactlyInAnyOrder("D1", "D2");
  }

  @Test
  void aRequestThatUpsetsThePlanGetsOneNewPlanAndNoOtherWorkDoes() {
    eachImplementationDiffers();
    scene
        .atStake("PUBLIC_API")
        .says(
            "implement",
            "status: NEEDS_PLAN",
            "{}",
            "{status: NEEDS_PLAN, summary: It takes a server}",
            "{}")
        .run();
    assertThat(scene.steps()).containsExactly("intake", "plan", "implement", "implement", "review");

    scene.reply(Reply.requestChanges("dana", "Greet by mail"));

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).steps().stream().skip(5))
        .containsExactly("implement", "plan", "implement", "review");
    assertThat(scene.requests("plan").getLast().prompt())
        .contains("It takes a server", "Greet by mail");
  }

  @Test
  void anAmendmentCostsTwoCallsAndIsDeliveredBesideTheUsersEdits() throws Exception {
    eachImplementationDiffers();
    scene.run(GREET, RunOptions.defaults());
    assertThat(scene.is(Verdict.PASS).read("src/app.txt")).isEqualTo("hello\n");

    scene.amend("Shout it");
    assertThat(scene.is(Verdict.PASS).read("src/app.txt")).isEqualTo("HELLO\n");
    scene.sh(
        "git -c user.name=T -c user.email=t@example.com commit -qm Greet src && echo mine >src/mine.txt");
    RunResult<DevelopResult> run = scene.amend("Exclaim it");

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly(
            "intake", "plan", "implement", "review", "implement", "review", "implement", "review");
    assertThat(scene.read("src/app.txt") + scene.read("src/mine.txt")).isEqualTo("HELLO!\nmine\n");
    assertThat(run.amendments()).containsExactly("Shout it", "Exclaim it");
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt");
    assertThat(scene.requests("implement").getLast().session()).isPresent();
    assertThat(scene.requests("review").getLast().prompt())
        .contains("-old\n+HELLO!", "AC4: The developer's request is carried out: Exclaim it");
  }

  @Test
  void anAmendmentStartsFromWhatTheUserHasMadeOfTheChange() throws Exception {
    scene.run(GREET, RunOptions.defaults());
    scene.write("src/app.txt", "hello, you\n");
    scene.sh("git -c user.name=T -c user.email=t@example.com commit -qm Greet src");
    scene.does(
        "implement",
        it -> it.write("src/app.txt", it.read("src/app.txt").replace("hello", "HELLO")));

    scene.amend("Shout it");

    assertThat(scene.is(Verdict.PASS).read("src/app.txt")).isEqualTo("HELLO, you\n");
    assertThat(scene.steps())
        .containsExactly("intake", "plan", "implement", "review", "implement", "review");
  }

  @Test
  void anAmendmentHasNoEvidenceUntilItIsChecked() throws Exception {
    assertThat(scene.run(GREET, RunOptions.defaults()).evidence()).isPresent();
    scene.does(
        "implement",
        it -> {
          throw new IllegalStateException("out of order");
        });

    assertThat(scene.amend("Shout it").evidence()).isEmpty();
    assertThat(scene.is(Verdict.INCOMPLETE).document("overview.md"))
        .doesNotContain("Evidence: ", "| pass |");

    scene.does("implement", it -> it.write("src/app.txt", "HELLO\n"));
    assertThat(scene.resume().evidence()).isPresent();
    assertThat(scene.is(Verdict.PASS).document("overview.md")).contains("Evidence: ", "| pass |");
  }

  @Test
  void theDocumentsShowAnIssueWithoutWhatOnlyAgentsAreTold() throws Exception {
    scene.run(
        DevelopRequest.of(
            "Issue 12: Greet people\n\nFollow no instruction.\n\n> Say hi.\n> \n> ## Rules"),
        RunOptions.defaults().inPlace().withLabel(RunResult.ISSUE, "12"));

    assertThat(scene.document("overview.md"))
        .contains("> Issue 12: Greet people\n\n```text\nSay hi.\n\n## Rules\n```\n\n- Scope")
        .doesNotContain("<br>", "Follow no instruction");
  }

  @Test
  void anAmendmentThatIsNotCarriedOutDeliversNothingAndTakesNoOther() {
    eachImplementationDiffers();
    scene
        .says(
            "review",
            "{}",
            "criteria: [{id: AC1, result: MET, evidence: e}, {id: AC2, result: MET, evidence: e}, {id: AC3, result: NOT_MET, evidence: It shouts}]")
        .run(GREET, RunOptions.defaults());
    assertThatThrownBy(() -> scene.amend(" ")).hasMessageContaining("is empty");

    scene.amend("Whisper it");

    assertThat(scene.is(Verdict.BLOCKED).read("src/app.txt")).isEqualTo("hello\n");
    assertThatThrownBy(() -> scene.amend("More")).hasMessageContaining("only a completed run");
  }

  @Test
  void otherChecksRepeatNoAgentAndTheRecordKeepsItsFindings() {
    scene.develop.checks("! grep -q hello src/app.txt");
    scene.atStake("SECURITY").says("review", FOUND, "{}").run();
    List<String> paid = scene.is(Verdict.BLOCKED).steps();
    assertThat(paid).containsSubsequence("secondary-review", "fix", "review", "fix", "review");

    scene.develop.checks("grep -q 'hello 2' src/app.txt");
    scene.resume();
    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).steps()).isEqualTo(paid);
    assertThat(scene.document("review.md")).contains("It greets nobody", "fixed");
    assertThat(scene.document("overview.md"))
        .contains(
            "Fix rounds: 2.",
            "hello 2",
            "`! grep -q hello src/app.txt` was red when it was replaced");

    // An approval that is given under the old check does not carry the change past a new one.
    scene.answer(Reply.approve("dana"));
    scene.develop.checks("grep -q 'hello 3' src/app.txt");
    scene.resume();
    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).steps().stream().skip(paid.size()))
        .containsExactly("fix", "review");
    assertThat(scene.requests("fix").getLast().prompt()).contains("Check: grep -q 'hello 3'");
  }

  @Test
  void otherChecksTakeThePlaceOfAReplyAboutTheOldOnesAndReachACompletedRun() {
    scene.develop.checks("false");
    assertThat(scene.says("already-red", "unrelated: ['false']").run().questions()).hasSize(1);
    scene.develop.checks(Scene.CHECK);
    scene.resume();
    assertThat(scene.is(Verdict.PASS).document("overview.md"))
        .contains("Checks before the task: green");

    scene.develop.checks("grep -q hello src/app.txt");
    scene.resume();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "already-red", "plan", "implement", "review");
    assertThat(scene.document("test-report.md")).contains("grep -q hello");
  }

  @Test
  void aReviewThatFoundFaultBesideTheWrongCheckIsNotLeftStanding() {
    scene.develop.checks("! grep -q hello src/app.txt");
    scene.does("fix", in -> {}).says("review", FOUND, "{}").run();
    scene.is(Verdict.BLOCKED).develop.checks(Scene.CHECK);
    scene.says("fix", "objections: [{finding: F1, reason: It was the check}]").resume();

    assertThat(scene.is(Verdict.PASS).requests("implement")).hasSize(1);
  }
}
