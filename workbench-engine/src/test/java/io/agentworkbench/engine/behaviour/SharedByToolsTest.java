package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedByToolsTest {
  @TempDir Path state;
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private final List<Cat> opened = new CopyOnWriteArrayList<>();

  private final class Cat implements AutoCloseable {
    final Process process;
    volatile boolean closed;

    Cat(ActionContext lasting) throws IOException {
      process = lasting.launch(new ProcessBuilder("cat"));
      opened.add(this);
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  private final Action<String, String> alive =
      Action.of(
              "alive",
              String.class,
              String.class,
              (in, call) ->
                  call.shared(Cat.class, Cat::new).process.isAlive() + " " + opened.size())
          .withDescription("Says whether it runs.")
          .asReadOnly();

  private RunResult<String> run(Stage<String, String> steps) {
    try (Workbench workbench =
        Workbench.builder().runtime(agents).store(RunStores.journal(state)).build()) {
      return workbench.run(Workflow.define("shared", String.class, String.class, steps), "");
    }
  }

  @Test
  void itLastsForOneAgentHoweverThatEnds() {
    agents
        .on(request -> request.step().equals("first"))
        .callTool("alive", "")
        .callTool("alive", "")
        .answer("Done.");
    agents.on(request -> request.step().equals("second")).callTool("alive", "").fail("Broken.");

    var run =
        run(
            (flow, in) -> {
              flow.agent("first").prompt("Ask.").tools(alive);
              return flow.agent("second").prompt("Ask.").tools(alive);
            });

    assertThat(run.toolCalls())
        .extracting(ToolCall::result)
        .containsExactly("true 1", "true 1", "true 2");
    assertThat(opened).allMatch(cat -> cat.closed && !cat.process.isAlive());
  }

  @Test
  void aTaskHasNobodyToShareWith() {
    var run = run((flow, in) -> flow.task("ask", alive, in));

    assertThat(run.failures().toString()).contains("Only an agent's tools");
    assertThat(opened).isEmpty();
  }
}
