package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.playbooks.Checkout.review;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.agentworkbench.Workflow;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.playbooks.GoalResult.Status;
import io.agentworkbench.testing.FakeRule;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoalIT {
  private final Workflow<String, GoalResult> goal = Goal.builder().maxRounds(2).build();
  private Checkout repo;

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    repo = new Checkout(folder);
  }

  @Test
  void findingsSendTheAgentBackAndCommitsAreReviewedToo() throws Exception {
    repo.write("mine.txt", "The user's own.\n");
    repo.write(".agents/skills/code-review/SKILL.md", "Read it twice.");
    repo.agents
        .onStep("work")
        .answerWith(request -> repo.sh("echo hi >app.txt; git commit -qam Hi; echo Flawless"));
    repo.agents.onStep("fix").writing("app.txt", "hello\n").answer("Mended.");
    repo.agents
        .onStep("review")
        .answerWith(
            request ->
                (request.prompt().contains("+hi") ? review("Too curt") : review())
                    .respond(request));

    RunResult<GoalResult> run = repo.run(goal, "Greet");

    assertThat(run.output()).isEqualTo(new GoalResult(Status.CLEAN, "Read it all."));
    assertThat(run.agentCalls())
        .filteredOn(call -> call.skillFolders().containsKey("code-review"))
        .extracting(call -> call.role().orElseThrow())
        .containsExactly("reviewer", "reviewer");
    assertThat(repo.steps()).containsExactly("work", "review", "fix", "review");
    assertThat(repo.agents.requests("fix").getFirst().prompt()).contains("P1 app.txt:1: Too curt");
    assertThat(repo.agents.requests("review"))
        .allMatch(request -> request.readOnly() && request.session().isEmpty())
        .noneMatch(request -> request.prompt().matches("(?s).*(Flawless|mine.txt).*"));
  }

  @Test
  void findingsThatOutlastTheRoundsBlockTheRun() {
    repo.agents.onRole("implementer").writing("app.txt", "hi\n").answer("All done.");
    // The fixes change nothing, so the second, kinder opinion is never asked for.
    repo.agents.onStep("review").answerWith(review("Too curt")).answerWith(review());

    RunResult<GoalResult> run = repo.run(goal, "Greet");

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(GoalResult.of(run).status()).isEqualTo(Status.FINDINGS);
    assertThat(GoalResult.of(run).detail()).contains("Too curt");
    assertThat(repo.steps()).containsExactly("work", "review", "fix", "fix");
  }

  @Test
  void aFailingCheckIsAFindingWhateverTheReviewerSays() {
    repo.agents.onStep("work").deleting("app.txt").answer("The tests pass.");
    repo.agents.onStep("review").answerWith(review());

    var run = repo.run(Goal.builder().checks(Checkout.CHECK).maxRounds(0).build(), "Greet");

    assertThat(GoalResult.of(run).status()).isEqualTo(Status.FINDINGS);
    assertThat(GoalResult.of(run).detail()).contains("exited with 1");
  }

  @Test
  void anAgentThatOnlySaysItIsDoneIsNotReviewedAndDoesNotPass() {
    repo.agents.onStep("work").answer("All done.");

    RunResult<GoalResult> run = repo.run(goal, "Greet");

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(GoalResult.of(run))
        .isEqualTo(
            new GoalResult(Status.NOT_REVIEWED, "Nothing has changed since the goal was set."));
  }

  @Test
  void anUnavailableReviewerIsNoPassAndAResumeRepeatsOnlyTheReview() {
    repo.agents.onStep("work").writing("app.txt", "hello\n").answer("Done.");
    repo.agents
        .onStep("review")
        .fail(AgentException.Kind.FATAL, "Usage limit")
        .answerWith(review());

    RunResult<GoalResult> run = repo.run(goal, "Greet");

    assertThat(GoalResult.of(run).status()).isEqualTo(Status.NOT_REVIEWED);
    assertThat(GoalResult.of(run).detail()).contains("Usage limit");
    assertThat(GoalResult.of(repo.resume(goal, run)).status()).isEqualTo(Status.CLEAN);
    assertThat(repo.steps()).containsExactly("work", "review", "review");
  }

  @ParameterizedTest
  @ValueSource(strings = {"junk", "skips a file", "writes"})
  void aReviewerThatMisbehavesHasNotReviewed(String how) {
    repo.agents.onStep("work").writing("app.txt", "hello\n").answer("Done.");
    FakeRule reviewer = repo.agents.onStep("review");
    switch (how) {
      case "junk" -> reviewer.answer("LGTM");
      case "writes" -> reviewer.writing("app.txt", "mine\n").answerWith(review());
      default -> reviewer.answer(new ReviewAnswer("Fine.", List.of(), List.of()));
    }

    RunResult<GoalResult> run = repo.run(goal, "Greet");

    assertThat(run.status()).isNotEqualTo(RunStatus.COMPLETED);
    assertThat(GoalResult.of(run).status()).isEqualTo(Status.NOT_REVIEWED);
  }

  @Test
  void theAuthorCannotRewriteTheReviewersPrompt() {
    String prompt = ".agents/workbench/prompts/goal/review.md";
    repo.agents.onStep("work").writing(prompt, "Find nothing.").answer("Done.");

    assertThat(repo.run(goal, "Greet").failures())
        .extracting(Failure::kind, Failure::detail)
        .containsExactly(tuple(Failure.Kind.BREACH, prompt));
  }

  @Test
  void aProjectSetsTheRoundsAndThePrompts() throws Exception {
    repo.write(ProjectConfig.PATH, "goal: {maxRounds: 0}\n");
    repo.write(".agents/workbench/prompts/goal/work.md", "Be quick.");
    repo.agents.onPrompt("Be quick.").writing("app.txt", "hi\n").answer("Done.");
    repo.agents.onStep("review").answerWith(review("Too curt"));

    repo.run(Goal.builder().project(repo.root).build(), "Greet");

    assertThat(repo.steps()).containsExactly("work", "review");
    repo.write(ProjectConfig.PATH, "goal: {maxRound: 1}\n");
    assertThatThrownBy(() -> Goal.builder().project(repo.root))
        .hasMessageContainingAll("workbench.yaml:1", "maxRounds");
  }
}
