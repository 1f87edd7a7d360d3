package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunResult;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The task in its private checkout, while its owner goes on working. */
class DeliveredTest extends SceneTest {
  private RunResult<DevelopResult> run() {
    return scene.run(DevelopRequest.of("Greet the user"), RunOptions.defaults());
  }

  @Test
  void anUnrelatedEditCostsOnlyTheChecksAndNoSecondApproval() throws Exception {
    scene.atStake("USER_VISIBLE_BEHAVIOUR");
    assertThat(run().checkout()).isPresent();
    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW);
    assertThat(scene.sh("git status --short")).isEqualTo(" M notes.txt\n");
    List<String> steps = scene.steps();

    scene.write("ideas.txt", "mine\n");
    RunResult<DevelopResult> run = scene.approve();

    scene.is(Verdict.PASS);
    assertThat(scene.steps()).isEqualTo(steps);
    assertThat(run.gates()).anyMatch(gate -> gate.step().endsWith("/merged") && gate.open());
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt");
    assertThat(scene.read("src/app.txt")).isEqualTo("hello\n");
  }

  @Test
  void aMendedConflictIsReviewedAndApprovedAgain() throws Exception {
    scene
        .atStake("USER_VISIBLE_BEHAVIOUR")
        .does("merge", it -> it.write("src/app.txt", "hello\nowner\n"));
    run();
    scene.write("src/app.txt", "owner\n");

    scene.approve();
    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW);
    assertThat(scene.read("src/app.txt")).isEqualTo("owner\n");
    assertThat(scene.steps()).endsWith("implement", "review", "merge", "review");
    assertThat(scene.requests("review").getLast().prompt()).contains("+hello\n owner");

    scene.approve();
    scene.is(Verdict.PASS);
    assertThat(scene.read("src/app.txt")).isEqualTo("hello\nowner\n");
  }

  @Test
  void pagesThatTheUsersOwnServerShowsAreRefusedBeforeAnyWork() {
    scene.says(
        "intake",
        "{type: VISUAL_IMPLEMENTATION, screens: [{name: a, reference: a.png, target: 'http://localhost:3000', width: 0, scrollY: 0, setup: ''}]}");
    run();
    assertThat(scene.is(Verdict.BLOCKED).stop()).contains("--in-place");
    assertThat(scene.steps()).containsExactly("intake");
  }

  @Test
  void anAcceptedWriteToTheUsersFileIsReviewedAndListed() {
    scene.does(
        "implement",
        it -> {
          it.write("src/app.txt", "hello\n");
          it.write("notes.txt", Scene.USERS_NOTES + "more\n");
        });
    run();

    RunResult<DevelopResult> run =
        scene.is(Verdict.BLOCKED).resume(ResumeOptions.defaults().acceptingChanges());

    assertThat(scene.is(Verdict.PASS).requests("review").getLast().prompt()).contains("+more");
    assertThat(run.output().changedFiles()).containsExactly("notes.txt", "src/app.txt");
  }
}
