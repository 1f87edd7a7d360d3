package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Whole isolated runs on a real repository, whose owner has uncommitted work in it. */
abstract class IsolatedRuns {
  static final RunOptions ISOLATED = RunOptions.defaults().withId("run").isolated();

  @TempDir Path temp;
  final FakeAgentRuntime fake = new FakeAgentRuntime();
  Sandbox repo;
  Workbench workbench;

  @BeforeEach
  void start() throws Exception {
    temp = temp.toRealPath();
    repo =
        Sandbox.repository(
            temp.resolve("repo"),
            "seq 20 > n; echo a > a; printf '.env\\ndata/\\nnode_modules/\\n' > .gitignore");
    repo.sh("echo KEY=secret-value > .env; echo mine >> n; echo my notes > notes");
    workbench = builder().build();
  }

  @AfterEach
  void stop() {
    workbench.close();
  }

  WorkbenchBuilder builder() {
    return Workbench.builder()
        .runtime(fake)
        .workspace(repo.root())
        .store(RunStores.journal(temp.resolve("state")));
  }

  /** Has the step "work" run one script in its checkout, while the owner runs another. */
  void works(String agent, String owner) {
    fake.onStep("work")
        .answerWith(request -> sh(request.workspace(), agent) + sh(repo.root(), owner));
  }

  static Workflow<String, String> flow(Consumer<Flow> rest) {
    return Workflow.define(
        "test",
        String.class,
        String.class,
        (flow, input) -> {
          Ref<String> work = flow.agent("work").prompt("Work.");
          rest.accept(flow);
          return work;
        });
  }

  static String sh(Path folder, String script) {
    try {
      return "." + new Sandbox(folder).sh(script);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static <O> RunResult<O> is(RunStatus status, RunResult<O> result) {
    assertThat(result.status())
        .as("%s %s", result, result.failures().stream().map(Failure::detail).toList())
        .isEqualTo(status);
    return result;
  }

  List<String> changed() {
    return workbench.changes("run").stream().map(FileChange::path).toList();
  }

  long calls(String step) {
    return workbench.events("run", 0).stream()
        .filter(
            entry -> entry.event() instanceof Event.CallStarted call && call.step().equals(step))
        .count();
  }
}
