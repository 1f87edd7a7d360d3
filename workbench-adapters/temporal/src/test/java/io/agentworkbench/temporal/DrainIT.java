package io.agentworkbench.temporal;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainIT {
  @Test
  void aWorkerThatDrainsFinishesItsCallAndAnotherGoesOn(@TempDir Path folder) throws Exception {
    try (DevServer server = new DevServer(folder.resolve("server"))) {
      drain(TemporalSettings.at(server.address()).state(folder.resolve("state")));
    }
  }

  private static void drain(TemporalSettings settings) throws Exception {
    CountDownLatch working = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents
        .onAny()
        .answerWith(
            request -> {
              working.countDown();
              finish.await();
              return "done";
            });
    Workflow<String, String> two =
        Workflow.define(
            "two",
            String.class,
            String.class,
            (flow, input) -> {
              flow.agent("draft").prompt("Draft.");
              return flow.agent("send").prompt("Send.");
            });

    WorkbenchBuilder host = Workbench.builder().runtime(agents).register(two);
    TemporalWorker first = TemporalWorker.start(settings, host);
    try (TemporalWorkbench client = TemporalWorkbench.connect(settings)) {
      RunHandle<String> run = client.start(two, "x");
      working.await();

      Thread closing = Thread.startVirtualThread(() -> first.close(Duration.ofMinutes(10)));
      // Several heartbeats fall into this time, and none may end the call.
      assertThat(closing.join(Duration.ofSeconds(3))).isFalse();
      finish.countDown();
      closing.join();

      TemporalWorker second = TemporalWorker.start(settings, host);
      try (second) {
        assertThat(run.await().succeeded()).isTrue();
      }
    }
    assertThat(agents.requests()).map(AgentRequest::step).containsExactly("draft", "send");
  }
}
