package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.testing.AgentRuntimeContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class HerdrContractTest extends AgentRuntimeContract {
  @TestFactory
  Stream<DynamicTest> contract() throws Exception {
    return checks().stream().map(check -> DynamicTest.dynamicTest(check.name(), check::run));
  }

  /** A model's errors stay on the agent's screen. */
  @Override
  protected Set<Kind> failures() {
    return Set.of(Kind.FATAL);
  }

  @Override
  protected Rig newRig(Path scratch) throws IOException {
    FakeHerdr herdr = FakeHerdr.in(scratch);
    return new Rig() {
      @Override
      public AgentRuntime runtime() {
        return Programs.isolated(CodingAgents.herdr("pi").program(herdr.program()), scratch)
            .build();
      }

      @Override
      public void say(String text) throws IOException {
        herdr.set("answer", text);
      }

      @Override
      public void write(Path file, String content) throws IOException {
        herdr.set("content", content.strip()).set("on-prompt", "cp content '" + file + "'; finish");
      }

      @Override
      public void fail(Kind kind) throws IOException {
        herdr.set("down", "");
      }

      @Override
      public void hang() throws IOException {
        herdr.set("on-prompt", "become working; sleep 600");
      }

      @Override
      public String received() throws IOException {
        Path task = scratch.resolve("task");
        return Files.exists(task) ? Files.readString(task) : "";
      }

      @Override
      public void close() {
        assertThat(
                herdr
                    .panes()
                    .toFile()
                    .listFiles(pane -> !pane.toPath().resolve("answer-path").toFile().exists()))
            .as("panes that never got a task")
            .isNullOrEmpty();
      }
    };
  }
}
