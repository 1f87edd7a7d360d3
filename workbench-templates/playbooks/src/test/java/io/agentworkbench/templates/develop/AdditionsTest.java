package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Judgement;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.Severity;
import io.agentworkbench.templates.develop.answers.UsualAnswers;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.TestRun;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A host's own checks, reviewers and rules, with agents scripted as a user would. */
class AdditionsTest extends SceneTest {
  private static final List<String> FILES = List.of("CHANGELOG.md", "src/app.txt");
  private static final Finding LEAK =
      Finding.of(Severity.P1, "src/app.txt", 1, "It logs the token");

  /** The manual's example. */
  static Develop.Builder strict(Develop.Builder develop) {
    return develop
        .addCheck("! grep -r TODO src")
        .addReviewer("security", "Look for leaked secrets and injection.")
        .addRule(
            "the changelog is updated",
            evidence ->
                evidence.diff().paths().contains("CHANGELOG.md")
                    ? Judgement.pass("it is")
                    : Judgement.fail("Add an entry to CHANGELOG.md."));
  }

  private Scenario<DevelopRequest, DevelopResult> scenario() {
    return Scenario.of(
            strict(scene.develop).allowSameFamilyReview(true).build(), DevelopRequest.of("Greet"))
        .workspace(scene.root);
  }

  @Test
  void eachAdditionSendsTheWorkBackAndShowsInTheOverview() {
    var task = scenario();
    task.command("*").runForReal();
    task.agent("intake").answer(UsualAnswers.intake(2, 20));
    task.agent("plan").answer(UsualAnswers.plan("Edit it."));
    task.agent("implement").writing("src/app.txt", "TODO\n").answer(UsualAnswers.handoff("Begun."));
    task.agent("fix")
        .writing("src/app.txt", "hello\n")
        .writing("CHANGELOG.md", "Greets.\n")
        .answer(UsualAnswers.handoff("It greets."));
    task.agent("review").answer(UsualAnswers.review(FILES));
    task.agent("security")
        .answer(new ReviewAnswer("A leak.", FILES, List.of(LEAK)))
        .answer(new ReviewAnswer("Fine.", FILES, List.of()));

    TestRun<DevelopResult> run = task.run();

    assertThat(Verdict.of(run.result())).as("%s", run.result()).isEqualTo(Verdict.PASS);
    assertThat(run.requests("fix"))
        .singleElement()
        .extracting(AgentRequest::prompt)
        .asString()
        .contains("It logs the token", "Add an entry to CHANGELOG.md.", "src/app.txt:TODO");
    assertThat(run.requests("security").getFirst().prompt())
        .contains("leaked secrets", "Agent Role: security", "+TODO");
    assertThat(run.file(run.result().output().overview()))
        .contains("| Project | the changelog is updated | pass |", "| security |");
  }

  @Test
  void aSmallChangeIsHeldToThemToo() {
    var task = scenario();
    task.command("*").runForReal();
    task.agent("intake").answer(UsualAnswers.intake(1, 2));
    task.agent("change").writing("CHANGELOG.md", "Greets.\n").answer(UsualAnswers.change("Noted."));
    task.agent("security").answer(new ReviewAnswer("A leak.", FILES, List.of(LEAK)));
    task.agent("plan").answer(UsualAnswers.plan("Edit it."));
    task.agent("implement").answer(UsualAnswers.handoff("Nothing to do."));
    task.agent("fix").answer(UsualAnswers.handoff("Nothing to do."));
    task.agent("review").answer(UsualAnswers.review(FILES));

    TestRun<DevelopResult> run = task.run();

    assertThat(Verdict.of(run.result())).as("%s", run.result()).isEqualTo(Verdict.BLOCKED);
    assertThat(run.requests("implement").getFirst().prompt()).contains("It logs the token");
  }

  @Test
  void aFurtherReviewerNeedsARoleOfItsOwn() {
    assertThatThrownBy(() -> Develop.builder().addReviewer("reviewer", "More."))
        .hasMessageContaining("a role of its own");
  }
}
