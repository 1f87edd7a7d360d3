package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.ReleasedRuns;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tasks that 0.1.0 began go on. Today's implementer writes nothing, so the change is the old one's.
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

  private RunResult<DevelopResult> resume(String name, RunStatus stored) throws IOException {
    ReleasedRuns.unpack(name, folder);
    try (Workbench workbench = scene.workbench()) {
      var run = ReleasedRuns.resume(workbench, scene.develop.build(), stored, "implement");
      assertThat(scene.requests("review")).as("%s", run).hasSize(1);
      ReleasedRuns.assertReviewed(scene.requests("review").getFirst().prompt(), scene.root);
      return run;
    }
  }
}
