package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the documents say of a task stays true as it changes. */
class RecordIT extends SceneTest {
  private static final String FOUND = "findings: [" + Scene.P1 + "]";
  private static final String OBJECTION =
      "objections: [{finding: F1, reason: It greets everybody}]";

  private static String judged(String... entries) {
    return "criteria: "
        + Stream.of(entries)
            .map(
                entry ->
                    "{id: %s, result: %s, evidence: seen}".formatted((Object[]) entry.split(" ")))
            .toList();
  }

  @Test
  void aRequestForChangesSurvivesAnEditByHand() throws IOException {
    scene.atStake("PUBLIC_API").run();
    scene.answer(Reply.requestChanges("dana", "Shout it"));
    scene.write("src/app.txt", "changed by hand\n");

    scene.does("implement", in -> in.sh("echo HELLO >>src/app.txt")).resume();

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).requests("implement")).hasSize(2);
    assertThat(scene.requests("review").getLast().prompt())
        .contains("+changed by hand\n+HELLO", "carried out: Shout it");
    scene.approve();
    assertThat(scene.is(Verdict.PASS).document("overview.md"))
        .contains("dana: changes wanted: Shout it")
        .doesNotContain("Lapsed", "AC4");
  }

  @Test
  void anEditAfterAFixRoundGetsTheSecondaryReviewAndTheTester() throws IOException {
    scene.atStake("SECURITY", "HIGH_RISK").says("review", FOUND, "{}").run();
    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).requests("secondary-review")).hasSize(1);
    scene.write("src/app.txt", "changed by hand\n");

    scene.resume();

    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW);
    for (String step : List.of("review", "secondary-review", "test")) {
      assertThat(scene.requests(step).getLast().prompt()).as(step).contains("+changed by hand");
    }
    assertThat(scene.requests("fix")).hasSize(1);
  }

  @Test
  void whatARequestOverrulesIsSupersededThoughNoAgentVolunteersIt() {
    scene
        .does(
            "implement",
            in -> in.write("src/app.txt", "warm\n"),
            in -> in.write("src/app.txt", "cold\n"))
        .says("plan", "decisions: [" + Scene.decision("PRODUCT", "AGENT_PROPOSAL") + "]")
        .says(
            "review",
            judged("AC1 MET", "AC2 MET", "D1 SUPERSEDED"),
            "{}",
            judged("AC1 MET", "AC2 MET", "AC3 MET"),
            judged("AC1 MET", "AC2 SUPERSEDED", "AC3 MET", "D1 SUPERSEDED"))
        .run();
    scene.approve();
    assertThat(scene.is(Verdict.PASS).requests("review").getLast().prompt())
        .contains("No request of the developer's has come after D1");
    assertThat(scene.document("decisions.md")).contains("**Status:** CONFIRMED");

    scene.amend("Greet coldly");

    assertThat(scene.is(Verdict.PASS).requests("review").getLast().prompt())
        .contains("for the earlier decisions D1");
    assertThat(scene.document("decisions.md"))
        .contains("**Status:** SUPERSEDED", "later request: \"Greet coldly\"")
        .doesNotContain("CONFIRMED");
    assertThat(scene.document("overview.md"))
        .contains("AC2 (superseded by", "AC1, AC3 met; AC2 superseded");
  }

  @Test
  void aDiagnosisOrAPlanThatListsNoRiskErasesNone() {
    scene.says(
        "intake",
        "{type: DEBUG, risks: [Users get locked out], impact: "
            + Scene.impact(1, 2, "SECURITY")
            + "}");
    scene.develop.checks("grep -q hello src/app.txt");

    scene.run();

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).steps())
        .containsExactly("intake", "diagnose", "plan", "implement", "review", "secondary-review");
    assertThat(scene.document("overview.md"))
        .contains("(at stake: security)", "- Risk: Users get locked out");
  }

  @Test
  void aDiagnosisCanOnlyProposeThatAFailureStays() {
    scene.develop.checks("false", "grep -q hello src/app.txt");
    RunResult<DevelopResult> run =
        scene
            .says("intake", "type: DEBUG")
            .says("diagnose", "unrelatedFailures: ['false', made up]")
            .run();

    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).containsExactly("intake", "diagnose");
    assertThat(run.questions().getFirst().shown().get("failures").toString())
        .contains("false")
        .doesNotContain("made up", "hello");
    scene.approve();
    scene.is(Verdict.PASS);
  }

  @Test
  void aFindingThatItsReviewerWithdrawsIsNotRuledOn() {
    scene.does("fix", in -> {}).says("review", FOUND, "{}").says("fix", OBJECTION).run();

    assertThat(scene.is(Verdict.PASS).steps()).endsWith("review", "fix", "review");
    assertThat(scene.document("review.md")).contains("| reviewer | withdrawn |");
  }

  @Test
  void onlyWhoeverHoldsAFindingCanWithdrawIt() {
    scene
        .atStake("SECURITY")
        .does("fix", in -> {})
        .says("secondary-review", FOUND)
        .says("fix", OBJECTION)
        .run();

    assertThat(scene.is(Verdict.BLOCKED).requests("escalate")).hasSize(1);
  }

  @Test
  void oneVendorRulesOnceAlsoIfTheReviewerRaisesThePointAgain() {
    String other = Scene.finding("", "P1", 5, "It is rude");
    scene.models.replaceAll((role, model) -> "claude-opus");
    scene.develop.allowSameFamilyReview(true);
    scene
        .says("review", FOUND, "findings: " + List.of(Scene.P1, other), FOUND)
        .says("fix", OBJECTION)
        .says("rule", "result: DISMISSED")
        .run();

    assertThat(scene.is(Verdict.PASS).steps())
        .endsWith("fix", "review", "rule", "fix", "review")
        .doesNotContain("escalate");
    assertThat(scene.document("review.md")).doesNotContain("F3");
  }
}
