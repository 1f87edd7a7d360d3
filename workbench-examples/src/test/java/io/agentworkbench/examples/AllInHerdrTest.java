package io.agentworkbench.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.agents.CodingAgents;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.templates.develop.Develop;
import io.agentworkbench.templates.develop.DevelopRequest;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllInHerdrTest {
  /** A run is refused at its start if any of its roles cannot be played. */
  @ParameterizedTest
  @ValueSource(strings = {"claude", "pi"})
  void developStartsWithEveryRoleInAPane(String kind, @TempDir Path folder) throws Exception {
    Project.run(folder, "git", "init", "-q");
    try (Workbench workbench =
        Workbench.builder()
            .store(RunStores.inMemory())
            .workspace(folder)
            .runtime(
                CodingAgents.herdr(kind).program(folder.resolve("no-herdr").toString()).build())
            .build()) {
      var develop = Develop.builder().checks("true").allowSameFamilyReview(true).build();

      assertThat(workbench.run(develop, DevelopRequest.of("Greet")).failures().toString())
          .contains("intake", "install Herdr");
    }
  }
}
