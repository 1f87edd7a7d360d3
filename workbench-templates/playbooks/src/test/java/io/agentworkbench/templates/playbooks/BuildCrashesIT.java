package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine dies after a step has done its work, and before that is on record. */
class BuildCrashesIT extends BuildFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {"later/move", "bring-back/move", "failed/move", "tick", "failed/keep", "changes"})
  void theStepIsRepeatedAndNothingIsLost(String step) throws Exception {
    site.on("(" + of("1", "develop") + "|fix)", request -> write(request, "broken"));
    site.crashAtEndOf(step);
    site.write("tasks.md", task(1, "none") + task(2, "none"));
    RunResult<BuildResult> run = site.run(build, BuildRequest.openTasks());
    assertThat(run.status()).isNotEqualTo(RunStatus.COMPLETED);
    site.host = engine -> engine;

    run = site.resume(build, run, ResumeOptions.defaults());

    assertThat(statuses(run)).containsExactly("1 FAILED", "2 DONE");
    assertThat(run.output().changedFiles()).containsExactly("src/2.txt", "tasks.md");
    assertThat(site.read("src/2.txt")).isEqualTo("new\n");
    String kept = run.output().tasks().getFirst().detail().replaceFirst(".* were moved to ", "");
    assertThat(Path.of(kept, "src/1.txt")).hasContent("broken");
    assertThat(site.agents.requests()).extracting(AgentRequest::step).doesNotHaveDuplicates();
    site.sh("test $(cat .agents/workflow/build/* | wc -l) = 1");
  }
}
