package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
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
 * Runs that 0.1.0 stopped at a review go on. Today's writers write nothing, so the change is the
 * old ones'.
 */
class ReleasedPlaybooksIT {
  @TempDir Path folder;
  private Site site;

  @BeforeEach
  void idleWriters() throws Exception {
    site = new Site(folder);
    site.says("(work|write-test|fix)", "It is there.");
    site.on("review", request -> Site.review(request, ""));
  }

  @Test
  void goal() throws IOException {
    var run = resume("goal", Goal.builder().checks(ReleasedRuns.CHECK).build(), "work");

    assertThat(run.output().status()).isEqualTo(GoalResult.Status.CLEAN);
  }

  @Test
  void bugFixWhoseTestCannotFailAnyMore() throws IOException {
    site.says("diagnose", UsualAnswers.diagnosis(UsualAnswers.TEST, false));

    var run = resume("bug-fix", Everyday.builder().checks(ReleasedRuns.CHECK).bugFix(), "fix");

    assertThat(run.output().changedFiles()).containsExactly("src/app.txt", UsualAnswers.TEST);
  }

  @Test
  void buildWhoseFirstTaskWasAccepted() throws IOException {
    site.says("develop", BuildFixture.DONE);
    site.on("review", request -> Site.review(request, "complete: true"));

    var run = resume("build", Build.builder().checks(ReleasedRuns.CHECK).build(), "develop");

    assertThat(site.prompts("develop")).singleElement().asString().contains("\nTask 2:");
    assertThat(site.prompts("review").getFirst()).doesNotContain("accepted by 0.1.0");
    assertThat(run.output().changedFiles()).containsExactly("src/1.txt", "src/app.txt", "tasks.md");
    assertThat(site.read("tasks.md")).contains("[x] 1.", "[x] 2.");
  }

  private <O> RunResult<O> resume(String name, Workflow<?, O> workflow, String writer)
      throws IOException {
    ReleasedRuns.unpack("0.1.0", name, folder);
    try (Workbench workbench = site.workbench()) {
      RunResult<O> run = ReleasedRuns.resume(workbench, workflow, RunStatus.FAILED, writer);
      assertThat(run.succeeded()).as("%s", run).isTrue();
      assertThat(site.prompts("review")).hasSize(1);
      ReleasedRuns.assertReviewed(site.prompts("review").getFirst(), site.root);
      return run;
    }
  }
}
