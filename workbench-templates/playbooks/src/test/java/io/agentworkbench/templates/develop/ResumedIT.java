package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A task stops, the user mends the cause, and the run goes on. */
class ResumedIT extends SceneTest {

  @Test
  void aLongerTimeBudgetRepeatsNoFinishedCall() {
    scene.does("implement", ResumedIT::stopHalfway, in -> in.write("src/app.txt", "hello\n")).run();
    scene.is(Verdict.INCOMPLETE).develop.timeBudget(Duration.ofHours(2));

    RunResult<DevelopResult> run = scene.resume();

    assertThat(scene.is(Verdict.PASS).requests("plan")).hasSize(1);
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt", "src/half.txt");
  }

  @Test
  void whatAgentsWroteIsStillTheTasksWhenEveryStageRunsAgain() {
    scene.develop.checks("date +%N >coverage.out; false");
    scene.does("implement", ResumedIT::stopHalfway, in -> in.write("src/app.txt", "hello\n")).run();
    scene.develop.checks("date +%N >coverage.out");

    RunResult<DevelopResult> run = scene.resume();

    assertThat(scene.is(Verdict.PASS).requests("review").getLast().prompt()).contains("+half done");
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt", "src/half.txt");
    assertThat(scene.document("overview.md")).contains("Checks before the task: N/A");
  }

  @Test
  void theSnapshotStaysTheUsersVersionWhenItsStepRunsAgain() {
    scene
        .says("intake", "allowedPaths: [notes.txt]")
        .does("implement", in -> in.sh("echo more >>notes.txt"))
        .run(DevelopRequest.of("Greet").withMayChange(List.of("notes.txt")));

    scene.resume(ResumeOptions.defaults().from("plan"));

    assertThat(scene.is(Verdict.PASS).requests("review").getLast().prompt())
        .contains("+more\n+more");
    assertThat(scene.document("workspace-baseline/notes.txt")).isEqualTo(Scene.USERS_NOTES);
  }

  @Test
  void theUsersEditOfTheConfigurationIsNoPartOfTheChange() throws IOException {
    scene.models.put("reviewer", "deepseek-4");
    scene.run();
    scene
        .is(Verdict.BLOCKED)
        .write(".agents/workbench.yaml", "roles: {reviewer: {model: gpt-6}}\n");

    RunResult<DevelopResult> run = scene.routes("reviewer", "gpt-6").resume();

    assertThat(run.output().changedFiles()).containsExactly("src/app.txt");
  }

  @Test
  void aCheckWhoseProgramIsMissingStopsTheTaskBeforeAnyWorkIsPaidFor() {
    scene.develop.checks("cd src && no-such-build-tool verify");
    scene.run();
    assertThat(scene.is(Verdict.INCOMPLETE).stop())
        .contains("`no-such-build-tool` is not on the PATH");

    scene.develop.checks("./src/new-test");
    scene.does("implement", in -> in.sh("echo true >src/new-test; chmod +x src/new-test")).resume();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "already-red", "plan", "implement", "review");
  }

  @Test
  void checksThatRewriteATrackedFileAreNamedBeforeThePlan() {
    scene.develop.checks("echo tidy >src/app.txt");

    assertThat(scene.says("plan", "junk").run().messages())
        .extracting(Message::text)
        .anyMatch(text -> text.startsWith("The checks changed src/app.txt"));
  }

  private static void stopHalfway(Scene scene) throws IOException {
    scene.write("src/half.txt", "half done\n");
    throw new IOException("Out of time");
  }
}
