package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way from a private checkout to a tree whose owner goes on working. */
class DeliverIT {
  private static final RunOptions DEFAULTS = RunOptions.defaults();

  private final Workflow<String, GoalResult> goal = Goal.builder().checks(Checkout.CHECK).build();
  private Checkout repo;

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    repo = new Checkout(folder);
  }

  /** The owner runs this while the first review is under way. */
  private void meanwhile(String line) {
    repo.agents
        .onStep("review")
        .answerWith(
            request -> {
              repo.sh(line);
              return Checkout.review().respond(request);
            })
        .answerWith(Checkout.review());
  }

  @Test
  void checksThatFailOnlyOnTheMergedResultGoToTheAuthorAndThenToReview() throws Exception {
    repo.agents.onStep("work").writing("app.txt", "hi\n").answer("Done.");
    repo.agents.onStep("merge").writing("app.txt", "hi old\n").answer("Mended.");
    meanwhile("echo 'grep -q old app.txt' > tests/mine.sh");

    assertThat(GoalResult.of(repo.run(goal, "Greet", DEFAULTS)).status())
        .isEqualTo(GoalResult.Status.CLEAN);

    assertThat(repo.steps()).containsExactly("work", "review", "merge", "review");
    assertThat(repo.agents.requests("merge").getFirst().prompt()).contains("` exited with 1");
    assertThat(repo.agents.requests("review").getLast().prompt()).doesNotContain("mine.sh");
    assertThat(repo.read("app.txt")).isEqualTo("hi old\n");
  }

  @Test
  void anOwnersBrokenEditBlocksUntilTheOwnerMendsIt() throws Exception {
    repo.agents.onStep("work").writing("app.txt", "hi\n").answer("Done.");
    repo.agents.onStep("merge").answer("It fails by itself.");
    meanwhile("echo false > tests/mine.sh");

    RunResult<GoalResult> run = repo.run(goal, "Greet", DEFAULTS);
    assertThat(run.failures().toString()).contains("Together with your latest edits");
    assertThat(repo.read("app.txt")).isEqualTo("old\n");

    repo.write("tests/mine.sh", "true\n");
    assertThat(repo.resume(goal, run).succeeded()).isTrue();
    assertThat(repo.steps()).containsExactly("work", "review", "merge");
    assertThat(repo.read("app.txt")).isEqualTo("hi\n");
  }

  @Test
  void aConflictThatTheAuthorLeavesIsNeverDelivered() throws Exception {
    repo.agents.onStep("work").writing("app.txt", "hi\n").answer("Done.");
    repo.agents.onStep("merge").answer("All settled.");
    meanwhile("echo mine > app.txt");

    RunResult<GoalResult> run = repo.run(goal, "Greet", DEFAULTS);
    assertThat(run.failures().toString()).contains("not settled in app.txt");
    assertThat(repo.read("app.txt")).isEqualTo("mine\n");

    Files.writeString(run.checkout().orElseThrow().resolve("app.txt"), "hi\nmine\n");
    assertThat(repo.resume(goal, run).succeeded()).isTrue();
    assertThat(repo.steps()).containsExactly("work", "review", "merge", "review");
    assertThat(repo.read("app.txt")).isEqualTo("hi\nmine\n");
  }

  @Test
  void whatIsEditedInTheCheckoutWhileAPersonIsAskedIsCheckedToo() throws Exception {
    repo.write("app.txt", "my draft\n");

    UsualAnswers.add(repo.agents);
    var bugFix = Everyday.builder().checks(Checkout.CHECK).bugFix();

    RunResult<TestedChange> run = repo.run(bugFix, "It says old", DEFAULTS);
    assertThat(run.questions().getFirst().shown().toString()).contains("- my draft");
    Files.writeString(run.checkout().orElseThrow().resolve("app.txt"), "");

    run = repo.resume(bugFix, run, Reply.approve("dana"));
    assertThat(repo.steps()).endsWith("debug", "repair", "review");
    assertThat(repo.sh("git status --short; cat app.txt")).isEqualTo(" M app.txt\nmy draft\n");
    assertThat(repo.resume(bugFix, run, Reply.approve("dana")).succeeded()).isTrue();
    assertThat(repo.read("bugs.md")).contains("Fixed");
  }

  @Test
  void aFeaturesNotesArriveWithItEvenIfTheOwnerWroteThereToo() throws Exception {
    meanwhile("echo 'My own note' > progress.md");
    repo.agents
        .onStep("merge")
        .answerWith(
            request -> {
              Path notes = request.workspace().resolve("progress.md");
              Files.writeString(notes, Files.readString(notes).replaceAll("(?m)^[<=>]{7}.*\n", ""));
              return "Kept both.";
            });
    UsualAnswers.add(repo.agents);

    RunResult<TestedChange> run =
        repo.run(
            Everyday.builder().checks(Checkout.CHECK).featureDevelopment(),
            FeatureRequest.of("Greet"),
            DEFAULTS);

    assertThat(run.output().changedFiles()).contains("app.txt");
    assertThat(repo.read("progress.md"))
        .contains("My own note", "## Done: Greet")
        .doesNotContain("<<<");
  }
}
