package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Body;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class TimeTest {
  private final FakeAgentRuntime fake = new FakeAgentRuntime();
  private final FakeClock clock = new FakeClock();
  private final WorkbenchBuilder builder =
      Workbench.builder().runtime(fake).clock(clock).store(RunStores.inMemory());

  private static Workflow<String, String> define(Body<String> body) {
    return Workflow.define("timed", String.class, String.class, (flow, in) -> body.define(flow));
  }

  @Test
  void transientFaultsAreRetriedWithCappedBackoffApartFromCriticRetries()
      throws InterruptedException {
    fake.onAny().fail(AgentException.Kind.TRANSIENT, "overloaded");
    try (Workbench workbench =
        builder
            .limits(Limits.builder().transientRetries(7).maxRunRetries(0).maxAgentCalls(1).build())
            .build()) {
      RunHandle<String> run =
          workbench.start(define(flow -> flow.agent("work").prompt("Work.")), "");
      for (long most : List.of(1L, 2L, 4L, 8L, 16L, 30L, 30L)) {
        assertThat(clock.advanceToNextAlarm())
            .isBetween(Duration.ofMillis(most * 500), Duration.ofSeconds(most));
      }
      assertThat(run.await().failures())
          .extracting(Failure::kind)
          .containsExactly(Failure.Kind.OUTAGE);
      assertThat(fake.requests())
          .hasSize(8)
          .extracting(AgentRequest::idempotencyKey)
          .containsOnly(fake.requests().getFirst().idempotencyKey());
    }
  }

  @Test
  void aPassingFaultLeavesNoFailure() throws InterruptedException {
    fake.onAny().fail(AgentException.Kind.TRANSIENT, "overloaded").answer("ok");
    try (Workbench workbench = builder.build()) {
      RunHandle<String> run =
          workbench.start(define(flow -> flow.agent("work").prompt("Work.")), "");
      clock.advanceToNextAlarm();
      assertThat(run.await().succeeded()).isTrue();
    }
  }

  @Test
  void aStepsTimeoutEndsAnAgentThatHangs() throws InterruptedException {
    fake.onAny().hang();
    try (Workbench workbench = builder.build()) {
      RunHandle<String> run =
          workbench.start(
              define(flow -> flow.agent("work").prompt("Work.").timeout(Duration.ofMinutes(90))),
              "");
      clock.advanceToNextAlarm();
      assertThat(run.await().failures())
          .singleElement()
          .hasToString("work: it was stopped after its timeout of 1h30m.");
    }
  }

  @Test
  void theRunsTimeoutReachesEveryBranchAndLeavesNoThread() throws InterruptedException {
    CountDownLatch running = new CountDownLatch(3);
    Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    fake.onAny()
        .answerWith(
            request -> {
              threads.add(Thread.currentThread());
              running.countDown();
              return new LinkedBlockingQueue<>().take();
            });
    try (Workbench workbench =
        builder.limits(Limits.builder().timeout(Duration.ofHours(1)).build()).build()) {
      RunHandle<String> run =
          workbench.start(
              define(
                  flow ->
                      flow.pipeline(
                              "items",
                              Ref.of(List.of(1, 2, 3)),
                              (each, item) -> each.agent("work").prompt("Work."))
                          .map(List::toString)),
              "");
      running.await();
      clock.advance(Duration.ofHours(1));
      assertThat(run.await().status()).isEqualTo(RunStatus.FAILED);
      assertThat(run.result().failures())
          .extracting(Failure::kind)
          .containsExactly(Failure.Kind.LIMIT);
      assertThat(threads).hasSize(3).noneMatch(Thread::isAlive);
    }
  }

  @Test
  void waitingForAPersonInPlaceCountsTowardsNoLimit() {
    CountDownLatch resting = new CountDownLatch(1);
    fake.onAny().answer("ok");
    builder
        .limits(Limits.builder().timeout(Duration.ofMinutes(1)).build())
        .listener(
            entry -> {
              if (entry.event() instanceof Event.RunStopped) {
                resting.countDown();
              }
            })
        .questions(
            question -> {
              resting.await();
              clock.advance(Duration.ofDays(3));
              return Optional.of(Reply.approve("dev"));
            });
    try (Workbench workbench = builder.build()) {
      RunResult<String> result =
          workbench.run(
              define(
                  flow -> {
                    flow.approval("ok");
                    return flow.agent("work").prompt("Work.");
                  }),
              "");
      assertThat(result.output()).isEqualTo("ok");
    }
  }
}
