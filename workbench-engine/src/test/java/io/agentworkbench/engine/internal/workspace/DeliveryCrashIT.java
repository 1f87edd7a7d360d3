package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.internal.process.Processes;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A process that is killed while it delivers, or while it merges the user's tree in. */
class DeliveryCrashIT extends IsolatedRuns {
  private static final int FILES = 400;
  private static final Workflow<String, String> CHECKED =
      flow(f -> f.check("check", "test", "-f", "many/1"));

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theResumeFinishesItWithoutPayingAgain(boolean delivering) throws Exception {
    works(
        "mkdir many; for i in $(seq %d); do echo $i > many/$i; done".formatted(FILES),
        delivering
            ? ":"
            : "mkdir mine; for i in $(seq %d); do echo $i > mine/$i; done".formatted(FILES));
    Path checkout =
        workbench.run(flow(f -> f.blocked("no", "No.")), "", ISOLATED).checkout().orElseThrow();
    Path filling = delivering ? repo.root().resolve("many") : checkout.resolve("mine");

    Process victim = Processes.java(Resume.class, temp.resolve("state").toString()).start();
    while (Disk.list(filling).size() < 10 && victim.isAlive()) {
      Thread.onSpinWait();
    }
    victim.destroyForcibly().waitFor();
    assertThat(Disk.list(filling).size())
        .as("it was killed in the middle")
        .isBetween(10, FILES - 1);

    is(RunStatus.COMPLETED, workbench.resume(CHECKED, "run").await());
    assertThat(Disk.list(repo.root().resolve("many"))).hasSize(FILES);
    assertThat(changed()).hasSize(FILES).allMatch(path -> path.matches("many/\\d+"));
    assertThat(calls("check")).isEqualTo(delivering ? 1 : 2);
    assertThat(fake.requests()).hasSize(1);
  }

  static final class Resume {
    public static void main(String[] arguments) {
      try (Workbench workbench =
          Workbench.builder()
              .runtime(new FakeAgentRuntime())
              .store(RunStores.journal(Path.of(arguments[0])))
              .build()) {
        workbench.resume(CHECKED, "run").await();
      }
    }
  }
}
