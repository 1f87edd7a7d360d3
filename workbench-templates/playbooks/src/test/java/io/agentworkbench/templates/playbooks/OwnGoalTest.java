package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Inspection;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A workflow of a user's own, made of the public blocks. */
class OwnGoalTest {
  private final Workflow<String, String> fixIt =
      Workflow.define("fix-it", String.class, String.class, OwnGoalTest::fixIt);
  private Checkout repo;

  /** The manual's example. */
  static Ref<String> fixIt(Flow flow, Ref<String> goal) {
    Change change = Change.begin(flow, Checks.of("sh check.sh"));
    Review<ReviewAnswer> review = Review.by("reviewer").against(goal).focus("Mind the tone.");

    Ref<Inspection> verified =
        Repair.of(change, review)
            .maxRounds(2)
            .run(flow, "Reach the goal.", author -> author.role("implementer").with("goal", goal));

    Ref<String> patch = verified.map(it -> it.evidence().diff().patch());
    flow.approval("developer-review").showing(patch).boundToWorkspace();
    return patch;
  }

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    repo = new Checkout(folder);
    repo.write("check.sh", "date +%N >coverage.out; ! grep -q broken app.txt\n");
    repo.agents.onStep("review").answerWith(Checkout.review());
  }

  @Test
  void aRedCheckGoesBackToTheSameAuthorAndItsLeftoversAreNoPartOfTheChange() {
    repo.agents.onStep("work").writing("app.txt", "broken\n").answer("All green.");
    repo.agents.onStep("fix").writing("app.txt", "hello\n").answer("Mended.");

    RunResult<String> run = repo.resume(fixIt, repo.run(fixIt, "Greet"), Reply.approve("dana"));

    assertThat(run.output()).contains("+hello").doesNotContain("coverage.out");
    assertThat(repo.steps()).containsExactly("work", "review", "fix", "review");
    assertThat(repo.agents.requests("fix").getFirst().prompt()).contains("exited with 1");
    assertThat(repo.agents.requests("review").getFirst().prompt())
        .contains("Mind the tone.")
        .doesNotContain("All green.");
  }

  @Test
  void aCheckThatBreaksTheCodeAfterJudgingItIsNoPass() throws Exception {
    repo.write(
        "check.sh",
        "! grep -q broken app.txt && sed -i.bak s/hello/broken/ app.txt && rm app.txt.bak\n");
    repo.agents.onRole("implementer").writing("app.txt", "hello\n").answer("Done.");

    RunResult<String> run = repo.run(fixIt, "Greet");

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(run.failures().getFirst().detail()).contains("exited with 1");
  }

  @Test
  void whatTheAuthorWroteIsStillReviewedWhenTheRunStartsOver() {
    repo.agents
        .onStep("work")
        .writing("half.txt", "half done\n")
        .fail("Out of turns")
        .writing("app.txt", "hello\n")
        .answer("Done.");
    RunResult<String> failed = repo.run(fixIt, "Greet");

    try (Workbench engine = repo.engine()) {
      engine.resume(fixIt, failed.runId(), ResumeOptions.defaults().from("baseline")).await();
    }

    assertThat(repo.agents.requests("review").getLast().prompt())
        .contains("+half done", "+hello")
        .doesNotContain("coverage.out");
  }

  @Test
  void checksWithoutACommandAreRefused() {
    assertThatThrownBy(() -> Checks.of()).hasMessageContaining("Checks.optional()");
    assertThatThrownBy(() -> Checks.of(" ")).hasMessageContaining("none may be empty");
  }
}
