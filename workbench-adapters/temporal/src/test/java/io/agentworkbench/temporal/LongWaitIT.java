package io.agentworkbench.temporal;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LongWaitIT {
  @Test
  void aLoopOfRacesKeepsItsSignalsAndWinnersWhenItContinuesAsNew(@TempDir Path folder)
      throws Exception {
    CountDownLatch done = new CountDownLatch(1);
    Workflow<String, String> polling =
        Workflow.define(
            "polling",
            String.class,
            String.class,
            (flow, start) -> {
              Ref<String> winners =
                  flow.<String>loop(
                          "rounds",
                          start,
                          (round, seen) ->
                              seen.zip(
                                  round
                                      .race("first", Object.class)
                                      .fork(
                                          "t",
                                          branch -> branch.sleep("brief", Duration.ofMillis(20)))
                                      .fork(
                                          "f",
                                          branch -> branch.sleepUntil("far", Ref.of(Instant.MAX)))
                                      .fork("s", branch -> branch.signal("never", String.class))
                                      .winner(),
                                  String::concat))
                      .maxRounds(6);
              Ref<String> kept = flow.signal("early", String.class);
              flow.task("done", start, (any, context) -> done.countDown());
              return winners.zip(kept, String::concat);
            });
    try (DevServer server = new DevServer(folder.resolve("server"));
        TestCluster cluster =
            new TestCluster(
                TemporalSettings.at(server.address())
                    .state(folder.resolve("state"))
                    .historyLimit(25),
                Workbench.builder().register(polling))) {
      String id = cluster.client.start(polling, "").runId();
      cluster.client.signal(id, "early", "!");
      done.await();

      assertThat(cluster.client.await(id).output().asText()).isEqualTo("tttttt!");
      assertThat(cluster.client.events(id, 0))
          .anyMatch(
              entry ->
                  entry.event() instanceof Event.RunStopped stop
                      && stop.status() == RunStatus.SUSPENDED);
    }
  }
}
