package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.agent.Route;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewsIT extends SceneTest {
  private static final String OBJECTION =
      "objections: [{finding: F1, reason: It greets everybody}]";

  @Test
  void aP1GoesBackToTheSameImplementerAndAdviceDoesNot() {
    String advice = Scene.finding("", "P2", 7, "Rename it");
    scene.says("review", "findings: [" + Scene.P1 + ", " + advice + "]", "{}").run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps())
        .containsExactly("intake", "plan", "implement", "review", "fix", "review");
    AgentRequest fix = scene.requests("fix").getFirst();
    assertThat(fix.session())
        .contains("session of " + scene.requests("implement").getFirst().step());
    assertThat(fix.prompt()).contains("It greets nobody").doesNotContain("Rename it");
    assertThat(scene.requests("review").getLast().data().get("earlier findings").toString())
        .contains("F1");
    assertThat(scene.document("review.md"))
        .contains("| reviewer | fixed |", "| reviewer | advice |");
  }

  @Test
  void anIncompleteHandoffGoesBackBeforeReview() {
    scene.says("implement", "requirements: []", "{}").run();

    scene.is(Verdict.PASS);
    assertThat(scene.steps()).containsExactly("intake", "plan", "implement", "implement", "review");
    assertThat(scene.requests("implement").getLast().prompt())
        .contains("the code and test of AC1, AC2");
  }

  @Test
  void theTesterWorksBesideTheReviewerAndItsFindingsCount() {
    CountDownLatch both = new CountDownLatch(2);
    Scene.Deed meet =
        in -> {
          both.countDown();
          both.await();
        };
    scene
        .atStake("CROSS_MODULE")
        .does("review", meet)
        .does("test", meet)
        .says("test", "findings: [" + Scene.P1 + "]", "{}")
        .run();

    scene.is(Verdict.PASS);
    assertThat(scene.requests("fix")).hasSize(1);
    assertThat(scene.document("test-report.md")).contains("| tester | fixed |");
  }

  @Test
  void theSecondaryReviewersRequestIsTheSameWhateverThePrimaryFound(@TempDir Path elsewhere)
      throws Exception {
    Scene other = new Scene(elsewhere);
    other.sh("rm -rf .git && cp -r '" + scene.root + "/.git' .");
    other.atStake("SECURITY").run();
    scene
        .atStake("SECURITY")
        .says(
            "review",
            "{summary: CANARY, concerns: [MIGRATION], seriousTestGap: true, findings: [%s], unrecordedDecisions: [%s]}"
                .formatted(
                    Scene.finding("", "P1", 1, "CANARY"),
                    Scene.decision("TECHNICAL", "AGENT_PROPOSAL")),
            "{}")
        .does("secondary-review", in -> in.sh("! grep -r CANARY ."))
        .run();

    AgentRequest secondary =
        scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).requests("secondary-review").getFirst();
    assertThat(secondary.prompt())
        .isEqualTo(other.requests("secondary-review").getFirst().prompt())
        .doesNotContain("CANARY");
    assertThat(secondary.session()).isEmpty();
    assertThat(secondary.data())
        .containsAllEntriesOf(
            Map.of("diff", scene.requests("review").getFirst().data().get("diff")));
  }

  @Test
  void aSecondaryReviewThatJoinsAfterAFixRoundIsStillBlind() {
    scene
        .says(
            "review",
            "findings: [" + Scene.finding("", "P1", 1, "CANARY") + "]",
            "seriousTestGap: true")
        .says("fix", "summary: Mended the CANARY")
        .run();

    scene.is(Verdict.PASS);
    assertThat(scene.requests("secondary-review"))
        .singleElement()
        .extracting(AgentRequest::prompt)
        .asString()
        .doesNotContain("CANARY");
  }

  @Test
  void onlyTheDisputedPointIsEscalatedToAFamilyOutsideTheDispute() {
    scene
        .atStake("SECURITY")
        .routes("escalation-reviewer", "gpt-6", "deepseek-4", "gemini-3")
        .says(
            "review",
            "findings: [%s, %s]".formatted(Scene.P1, Scene.finding("", "P1", 5, "Agreed by both")),
            "{}")
        .says(
            "secondary-review",
            "findings: [%s, %s]"
                .formatted(
                    Scene.finding("F2", "P2", 1, "Only a nit"),
                    Scene.finding("F1", "P1", 5, "Seen too")))
        .says("escalate", "result: DISMISSED")
        .run();

    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW);
    AgentRequest escalation = scene.requests("escalate").getFirst();
    assertThat(scene.requests("escalate")).hasSize(1);
    assertThat(escalation.model()).contains("gemini-3");
    assertThat(escalation.prompt())
        .contains("It greets nobody", "Only a nit")
        .doesNotContain("Agreed by both");
    assertThat(scene.requests("fix").getFirst().prompt())
        .contains("Agreed by both")
        .doesNotContain("It greets nobody");
    assertThat(scene.document("review.md"))
        .contains("| F1 | P1 |", "| F1 | P2 |", "dismissed")
        .doesNotContain("F3");
  }

  @Test
  void withNoFamilyLeftMainRulesAndAnUnsettledPointBlocks() {
    scene
        .routes("escalation-reviewer", "gpt-6")
        .says("review", "undecided: [" + Scene.P1 + "]")
        .says("rule", "result: UNSETTLED")
        .run();

    scene.is(Verdict.BLOCKED);
    assertThat(scene.steps()).endsWith("review", "rule");
    assertThat(scene.document("review-escalation.md")).contains("UNSETTLED", "so Main ruled");
  }

  @ParameterizedTest
  @CsvSource({"claude-opus, deepseek-4, glm", "claude-opus, glm-5, gpt"})
  void theReferenceRoutingPassesOverArbitersOfAPartysFamilyBeforeItComesToMain(
      String implementer, String reviewer, String arbiter) throws IOException {
    Path file = Path.of(System.getProperty("workbench.root"), "docs/reference-routing.yaml");
    String[] models =
        ProjectConfig.parse(Files.readString(file), "routing")
            .role("escalation-reviewer")
            .orElseThrow()
            .routes()
            .stream()
            .map(Route::model)
            .map(model -> model.orElseThrow())
            .toArray(String[]::new);
    scene.models.put("implementer", implementer);
    scene.models.put("reviewer", reviewer);

    scene
        .routes("escalation-reviewer", models)
        .says("review", "undecided: [" + Scene.P1 + "]")
        .says("escalate", "result: DISMISSED")
        .run();

    assertThat(scene.requests("escalate").getFirst().model().orElseThrow()).contains(arbiter);
    assertThat(scene.steps()).doesNotContain("rule");
  }

  @Test
  void anArbiterThatTurnsOutToBeAPartyIsIgnored() {
    scene.models.put("escalation-reviewer", "deepseek-4");

    scene
        .says("review", "findings: [" + Scene.P1 + "]")
        .says("fix", OBJECTION)
        .says("escalate", "result: DISMISSED")
        .run();

    scene.is(Verdict.BLOCKED);
    assertThat(scene.steps()).endsWith("fix", "review", "escalate", "rule", "fix", "review");
    assertThat(scene.document("review-escalation.md")).contains("UPHELD", "It greets everybody");
  }

  @Test
  void theExpertTakesOverAndTheReviewersFamilyIsCheckedAgain() {
    scene
        .routes("reviewer", "claude-sonnet", "gpt-6")
        .says("implement", "status: STUCK", "{}")
        .run();

    scene.is(Verdict.PASS);
    assertThat(scene.requests("implement"))
        .extracting(request -> request.role().orElseThrow())
        .containsExactly("implementer", "expert");
    assertThat(scene.requests("review"))
        .extracting(request -> request.model().orElseThrow())
        .containsExactly("gpt-6");
    assertThat(scene.document("retro.md")).contains("the expert took over");
  }

  @Test
  void whereTheExpertIsStuckTooTheTaskIsBlocked() {
    scene.says("implement", "{status: STUCK, summary: The API is gone}").run();

    assertThat(scene.is(Verdict.BLOCKED).stop()).contains("The API is gone");
  }

  @Test
  void oneVendorIsToldBeforeAnySpendAndCanWaiveTheRule() {
    scene.routes("implementer", "claude-opus").routes("reviewer", "claude-sonnet").run();

    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).isEmpty();
    scene.approve();

    scene.is(Verdict.PASS);
    assertThat(scene.requests("review").getFirst().session()).isEmpty();
    assertThat(scene.document("overview.md")).contains("**Waiver:**", "Allowed by dana");
  }

  @Test
  void aWaiverGivenAfterTheBlockCostsNoFurtherCall() {
    scene.models.put("reviewer", "deepseek-4");
    scene.run();
    scene.is(Verdict.BLOCKED).develop.allowSameFamilyReview(true);

    scene.resume();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "plan", "implement", "review");
  }

  @Test
  void anImplementerOfUnknownFamilyIsNotReviewedWithoutAWaiver() {
    scene.models.put("implementer", "a-model-nobody-knows");

    scene.run();

    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).doesNotContain("review");
    scene.reply(Reply.requestChanges("dana", "No"));
    scene.is(Verdict.BLOCKED);
  }

  @Test
  void theArbiterIsNotOfTheFamilyThatBeganTheChangeAsDirectWork() {
    scene
        .routes("escalation-reviewer", "claude-sonnet", "gemini-3")
        .says("intake", "impact: " + Scene.impact(1, 5))
        .does("change", in -> in.sh("seq 60 >src/app.txt"))
        .says("review", "undecided: [" + Scene.P1 + "]")
        .says("escalate", "result: DISMISSED")
        .run();

    assertThat(scene.is(Verdict.PASS).requests("escalate").getFirst().model()).contains("gemini-3");
  }
}
