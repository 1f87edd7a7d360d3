package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Retry;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeClock;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.TestRun;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryTest {
  private static final Retry HOURLY =
      Retry.on(IOException.class, TimeoutException.class)
          .attempts(4)
          .backoff(Duration.ofHours(1), Duration.ofHours(3));

  private final List<String> keys = new CopyOnWriteArrayList<>();
  private final Workflow<String, String> refund =
      Workflow.define(
          "refund",
          String.class,
          String.class,
          (flow, order) ->
              flow.task(
                      "pay",
                      order,
                      String.class,
                      (input, context) -> {
                        keys.add(context.idempotencyKey());
                        throw new IOException("The bank is down.");
                      })
                  .repeatable()
                  .timeout(Duration.ofDays(1))
                  .retry(HOURLY));

  @Test
  void pausesDoubleUpToTheLongestAndTakeNoRealTimeInAScenario() {
    TestRun<String> run =
        Scenario.of(refund, "order").run().assertFailure("pay", Failure.Kind.TASK);

    List<Long> minutes =
        run.events().stream()
            .flatMap(
                entry ->
                    entry.event() instanceof Event.CallPostponed call
                        ? Stream.of(Duration.between(entry.time(), call.until()).toMinutes())
                        : Stream.empty())
            .toList();
    assertThat(minutes).hasSize(3);
    assertThat(minutes.get(0)).isBetween(30L, 60L);
    assertThat(minutes.get(1)).isBetween(60L, 120L);
    assertThat(minutes.get(2)).isBetween(90L, 180L);
  }

  @Test
  void aScenarioScriptsFailuresAndTheStepsOwnTimeoutCanBeNamed() {
    Scenario<String, String> scenario = Scenario.of(refund, "order");
    scenario.task("pay").fail(new IOException("down")).hang().answer("paid");

    assertThat(scenario.run().assertOutput("paid").elapsed()).isGreaterThan(Duration.ofDays(1));
  }

  @Test
  void aCrashAtAnyRecordKeepsTheKeyAndTheCount() {
    assertThat(Scenario.of(refund, "order").assertSurvivesCrashes())
        .isNotEmpty()
        .allSatisfy(
            run -> {
              assertThat(calls(run, Event.CallStarted.class).map(Event.CallStarted::key).distinct())
                  .hasSize(1);
              assertThat(
                      calls(run, Event.CallFinished.class)
                          .filter(call -> call.failure().isPresent()))
                  .hasSize(4);
            });
  }

  @Test
  void aRestartWaitsOutWhatIsLeftOfThePause() throws Exception {
    FakeClock clock = new FakeClock();
    BlockingQueue<Instant> postponed = new LinkedBlockingQueue<>();
    WorkbenchBuilder host =
        Workbench.builder()
            .store(RunStores.inMemory())
            .clock(clock)
            .register(refund)
            .listener(
                entry -> {
                  if (entry.event() instanceof Event.CallPostponed call) {
                    postponed.add(call.until());
                  }
                });
    Workbench first = host.build();
    RunHandle<String> run = first.start(refund, "order");
    Instant until = postponed.take();
    first.close(Duration.ofDays(1));
    assertThat(run.await().status()).isEqualTo(RunStatus.SUSPENDED);
    clock.advance(Duration.ofMinutes(10));

    try (Workbench second = host.build()) {
      second.recover();
      assertThat(postponed.take()).isEqualTo(until);
      assertThat(keys).hasSize(1);
    }
  }

  @Test
  void aResumeAfterTheLastAttemptKeepsTheKeyUnlessItIsFromThatStep() {
    Workflow<String, String> paying =
        Workflow.define(
            "paying",
            String.class,
            String.class,
            (flow, order) ->
                flow.task(
                        "pay",
                        order,
                        String.class,
                        (input, context) -> {
                          keys.add(context.idempotencyKey());
                          throw new IOException("The reply was lost.");
                        })
                    .retry(HOURLY.attempts(3).backoff(Duration.ofMillis(1), Duration.ofMillis(1))));

    try (Workbench workbench = Workbench.builder().store(RunStores.inMemory()).build()) {
      String id = workbench.run(paying, "order").runId();
      workbench.resume(paying, id).await();
      assertThat(keys).hasSize(6).containsOnly(keys.getFirst());

      workbench.resume(paying, id, ResumeOptions.defaults().from("pay")).await();
      assertThat(keys.subList(6, keys.size())).hasSize(3).doesNotContain(keys.getFirst());
    }
  }

  @Test
  void aRetryThatCouldNotWorkIsRefused() {
    assertThatThrownBy(() -> Retry.on(List.of())).hasMessageContaining("names no failure");
    assertThatThrownBy(() -> Retry.on(List.of("timeout")))
        .hasMessageContaining("such as IOException");
    assertThatThrownBy(() -> HOURLY.attempts(0)).hasMessageContaining("at least 1");
    assertThatThrownBy(() -> HOURLY.backoff(Duration.ofHours(2), Duration.ofHours(1)))
        .hasMessageContaining("cannot exceed");
  }

  private static <E extends Event> Stream<E> calls(TestRun<?> run, Class<E> type) {
    return run.events().stream().map(RunEvent::event).filter(type::isInstance).map(type::cast);
  }
}
