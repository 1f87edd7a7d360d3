package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.ReleasedRuns;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tasks that a release began go on. Today's implementer writes nothing, so the change is the old
 * one's.
 */
class ReleasedDevelopIT {
  @TempDir Path folder;
  private Scene scene;

  @BeforeEach
  void idleImplementer() throws Exception {
    scene = new Scene(folder).does("implement", in -> {});
    scene.develop.checks(ReleasedRuns.CHECK);
  }

  @Test
  void oneThatStoppedAfterItsImplementerWrotePasses() throws IOException {
    RunResult<DevelopResult> run = resume("develop-stopped", RunStatus.FAILED);

    assertThat(Verdict.of(run)).as("%s", run).isEqualTo(Verdict.PASS);
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt");
  }

  @Test
  void oneThatWaitedForTheDeveloperAsksAgainAndThenPasses() throws IOException {
    scene.atStake("PUBLIC_API");

    RunResult<DevelopResult> run = resume("develop-waiting", RunStatus.WAITING);

    assertThat(Verdict.of(run)).as("%s", run).isEqualTo(Verdict.NEEDS_DEVELOPER_REVIEW);
    assertThat(run.questions()).hasSize(1);
    try (Workbench workbench = scene.workbench()) {
      workbench.answer(ReleasedRuns.ID, run.questions().getFirst().id(), Reply.approve("dana"));
    }
    assertThat(scene.resume().output().changedFiles()).containsExactly("src/app.txt");
    scene.is(Verdict.PASS);
  }

  @Test
  void oneThatWaitedInItsPrivateCheckoutIsDeliveredWithoutACall() throws IOException {
    ReleasedRuns.unpack("0.2.0", "develop-isolated", folder);
    scene.develop.checks(Scene.CHECK);
    try (Workbench workbench = scene.workbench()) {
      RunResult<?> stored = workbench.result(ReleasedRuns.ID);
      assertThat(workbench.changes(ReleasedRuns.ID)).map(FileChange::path).contains("src/app.txt");
      workbench.answer(ReleasedRuns.ID, stored.questions().getFirst().id(), Reply.approve("dana"));
    }
    assertThat(scene.root.resolve("src/app.txt")).hasContent("old");
    scene.resume();
    scene.is(Verdict.PASS);
    assertThat(scene.steps()).isEmpty();
    assertThat(scene.root.resolve("src/app.txt")).hasContent("hello");
    assertThat(scene.root.resolve("notes.txt")).hasContent(Scene.USERS_NOTES);
  }

  private RunResult<DevelopResult> resume(String name, RunStatus stored) throws IOException {
    ReleasedRuns.unpack("0.1.0", name, folder);
    try (Workbench workbench = scene.workbench()) {
      var run = ReleasedRuns.resume(workbench, scene.develop.build(), stored, "implement");
      assertThat(scene.requests("review")).as("%s", run).hasSize(1);
      ReleasedRuns.assertReviewed(scene.requests("review").getFirst().prompt(), scene.root);
      return run;
    }
  }
}
