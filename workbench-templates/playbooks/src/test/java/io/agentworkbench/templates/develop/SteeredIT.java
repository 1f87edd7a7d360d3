package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.Workbench;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SteeredIT {
  @Test
  void theReviewerGetsTheImplementersNoteAndOneThatNobodySawIsNoPass(@TempDir Path folder)
      throws Exception {
    Scene scene = new Scene(folder).atStake("PUBLIC_API");
    scene.does(
        "implement",
        in -> {
          steer(in, "Greet in Welsh.");
          new CountDownLatch(1).await();
        },
        in -> in.write("src/app.txt", "Shwmae\n"));
    scene.run();
    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW);
    assertThat(scene.requests("implement")).hasSize(2);
    assertThat(scene.requests("review").getLast().prompt()).containsOnlyOnce("Greet in Welsh.");

    steer(scene, "And in Irish.");
    scene.approve();

    assertThat(scene.is(Verdict.INCOMPLETE).document("overview.md"))
        .contains("no agent saw note 2");
  }

  private static void steer(Scene scene, String note) {
    try (Workbench other = scene.workbench()) {
      other.steer("run", "dana", note);
    }
  }
}
