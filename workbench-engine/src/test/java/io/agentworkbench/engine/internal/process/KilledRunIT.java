package io.agentworkbench.engine.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the signals that end an engine leave behind. */
class KilledRunIT {
  @TempDir Path temp;
  private Path tree;

  @BeforeEach
  void tree() throws IOException {
    tree = Files.createDirectory(temp.resolve("tree"));
  }

  @Test
  void theNextRunInTheTreeFirstEndsTheProcessesOfAKilledOne() throws Exception {
    Process engine =
        engine(Processes.DAEMON + "; echo $$ > ../working; exec env -i sleep 60").start();
    List<Long> left =
        List.of(
            Processes.awaitPid(temp.resolve("working")),
            Processes.awaitPid(tree.resolve("orphan")));
    engine.destroyForcibly().waitFor();
    assertThat(left).allMatch(Processes::running);

    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents
        .onAny()
        .answerWith(request -> "alive: " + left.stream().filter(Processes::running).count());
    // With another store, which knows nothing of the first run.
    try (Workbench next =
        Workbench.builder().runtime(agents).store(RunStores.inMemory()).workspace(tree).build()) {
      assertThat(
              next.run(
                      Workflow.define(
                          "next",
                          String.class,
                          String.class,
                          (flow, in) -> flow.agent("write").prompt("Write.")),
                      "")
                  .output())
          .isEqualTo("alive: 0");
    }
  }

  @Test
  void aCheckThatASignalReachesBeforeItsEngineHasNoResult() throws Exception {
    String script = "[ -e ../working ] || { echo $$ > ../working; exec sleep 60; }";
    Process engine = engine(script).start();
    ProcessHandle check =
        ProcessHandle.of(Processes.awaitPid(temp.resolve("working"))).orElseThrow();
    check.destroy();
    while (check.isAlive()) {
      Thread.sleep(1);
    }
    engine.destroy();
    engine.waitFor();

    try (Workbench again = builder(temp).build()) {
      assertThat(again.resume(checking(script), "r").await().output()).isZero();
    }
  }

  @Test
  void aCheckThatEndsItselfWithASignalIsRed() {
    try (Workbench engine = builder(temp).build()) {
      assertThat(engine.run(checking("kill -s TERM $$"), "").failures())
          .singleElement()
          .matches(failure -> failure.message().contains("143"));
    }
  }

  private ProcessBuilder engine(String script) {
    return Processes.java(Host.class, temp.toString(), script);
  }

  private static WorkbenchBuilder builder(Path temp) {
    return Workbench.builder()
        .store(RunStores.journal(temp.resolve("state")))
        .workspace(temp.resolve("tree"));
  }

  private static Workflow<String, Integer> checking(String script) {
    return Workflow.define(
        "checking",
        String.class,
        Integer.class,
        (flow, in) -> {
          flow.command("write", "true");
          return flow.check("check", "sh", "-c", script).mustSucceed().map(CommandResult::exitCode);
        });
  }

  static final class Host {
    public static void main(String[] arguments) {
      builder(Path.of(arguments[0]))
          .build()
          .start(checking(arguments[1]), "", RunOptions.defaults().withId("r"))
          .await();
    }
  }
}
