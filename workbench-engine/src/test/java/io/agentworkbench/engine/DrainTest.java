package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Workflow;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class DrainTest {
  private static final Duration GRACE = Duration.ofSeconds(30);
  private static final Workflow<String, String> TWO =
      Workflow.define(
          "two",
          String.class,
          String.class,
          (flow, input) -> {
            flow.agent("draft").prompt("Draft.");
            return flow.agent("send").prompt("Send.");
          });

  private final FakeClock clock = new FakeClock();
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private final CountDownLatch working = new CountDownLatch(1);
  private final CountDownLatch finish = new CountDownLatch(1);
  private final WorkbenchBuilder host =
      Workbench.builder()
          .store(RunStores.inMemory())
          .clock(clock)
          .runtime(agents)
          .concurrency(1)
          .register(TWO);

  DrainTest() {
    agents
        .onAny()
        .answerWith(
            request -> {
              working.countDown();
              finish.await();
              return "done";
            });
  }

  @Test
  void aCallInFlightFinishesNoOtherStartsAndARestartPaysForNothingTwice() throws Exception {
    // The grace period is timed once every run has been told.
    CountDownLatch timed = new CountDownLatch(1);
    host.clock(
        new RunClock() {
          @Override
          public Instant now() {
            return clock.now();
          }

          @Override
          public Alarm schedule(Duration delay, Runnable task) {
            timed.countDown();
            return clock.schedule(delay, task);
          }
        });
    Workbench first = host.build();
    RunHandle<String> busy = first.start(TWO, "x");
    working.await();
    RunHandle<String> queued = first.start(TWO, "y");
    Thread closing = Thread.startVirtualThread(() -> first.close(GRACE));
    timed.await();
    assertThatThrownBy(() -> first.start(TWO, "z")).hasMessageContaining("closed");
    finish.countDown();
    closing.join();

    assertThat(List.of(busy.await().status(), queued.await().status()))
        .containsOnly(RunStatus.SUSPENDED);
    assertThat(agents.requests()).hasSize(1);
    try (Workbench second = host.build()) {
      assertThat(second.recover()).hasSize(2).allMatch(id -> second.await(id).succeeded());
    }
    assertThat(agents.requests()).hasSize(4).noneMatch(AgentRequest::redelivery);
  }

  @Test
  void aCallThatOutlastsTheGracePeriodIsEnded() throws Exception {
    Workbench workbench = host.build();
    RunHandle<String> run = workbench.start(TWO, "x");
    working.await();
    Thread closing = Thread.startVirtualThread(() -> workbench.close(GRACE));

    assertThat(clock.advanceToNextAlarm()).isEqualTo(GRACE);
    closing.join();
    assertThat(run.await().status()).isEqualTo(RunStatus.SUSPENDED);
  }

  @Test
  void aPersonWhoIsBeingAskedDoesNotHoldItUp() throws Exception {
    Workbench workbench =
        host.questions(
                question -> {
                  working.countDown();
                  finish.await();
                  return Optional.empty();
                })
            .build();
    RunHandle<String> run =
        workbench.start(
            Workflow.define(
                "ask",
                String.class,
                String.class,
                (flow, input) -> {
                  flow.approval("manager");
                  return input;
                }),
            "x");
    working.await();

    workbench.close(GRACE);

    assertThat(run.await().questions()).hasSize(1);
  }
}
