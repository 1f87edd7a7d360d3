package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How long a call waits for its service. */
class WaitingTest {
  private static final Workflow<String, String> WORK =
      Workflow.define(
          "work",
          String.class,
          String.class,
          (flow, in) -> flow.agent("work").role("writer").prompt("Work."));

  private final FakeAgentRuntime fake = new FakeAgentRuntime();
  private final FakeClock clock = new FakeClock();
  private final Instant start = clock.now();
  private final WorkbenchBuilder builder =
      Workbench.builder().runtime(fake).clock(clock).store(RunStores.inMemory());

  /** Moves the clock on whenever the run waits for it. */
  private <O> RunResult<O> toEnd(RunHandle<O> run) {
    Thread time =
        Thread.startVirtualThread(
            () -> {
              try {
                while (true) {
                  clock.advanceToNextAlarm();
                }
              } catch (InterruptedException over) {
                // The run has stopped.
              }
            });
    try {
      return run.await();
    } finally {
      time.interrupt();
      Uninterruptibles.joinUninterruptibly(time);
    }
  }

  private RunResult<String> run() {
    try (Workbench workbench = builder.build()) {
      return toEnd(workbench.start(WORK, ""));
    }
  }

  private Duration elapsed() {
    return Duration.between(start, clock.now());
  }

  private static AgentException usageLimit(Duration reset) {
    return new AgentException(AgentException.Kind.FATAL, "The usage limit is reached.")
        .withRetryAfter(reset);
  }

  @Test
  void anOverloadIsRetriedForFifteenMinutesAndThenResumedInItsSession() {
    AtomicBoolean down = new AtomicBoolean(true);
    fake.onAny()
        .answerWith(
            request -> {
              if (!down.get()) {
                return "done";
              }
              AgentException overload =
                  new AgentException(AgentException.Kind.TRANSIENT, "Overloaded.");
              throw fake.requests().size() == 1 ? overload.withSession("half done") : overload;
            });
    try (Workbench workbench = builder.build()) {
      RunResult<String> stopped = toEnd(workbench.start(WORK, ""));
      assertThat(elapsed()).isEqualTo(Duration.ofMinutes(15));
      assertThat(stopped.failures()).extracting(Failure::kind).containsExactly(Failure.Kind.OUTAGE);
      assertThat(workbench.result(stopped.runId()).resumeAt())
          .hasValue(start.plus(Duration.ofMinutes(30)));
      assertThat(fake.requests()).hasSizeBetween(30, 65);

      down.set(false);
      RunResult<String> resumed = workbench.resume(WORK, stopped.runId()).await();
      assertThat(resumed.succeeded()).isTrue();
      assertThat(resumed.resumeAt()).isEmpty();
      assertThat(fake.requests().getLast().unfinishedSession()).hasValue("half done");
      assertThat(fake.requests())
          .extracting(AgentRequest::idempotencyKey)
          .containsOnly(fake.requests().getFirst().idempotencyKey());
    }
  }

  @Test
  void runsDoNotRetryInStep() throws InterruptedException {
    fake.onAny().fail(AgentException.Kind.TRANSIENT, "Overloaded.");
    Set<Duration> pauses = new HashSet<>();
    try (Workbench workbench =
        builder.limits(Limits.builder().transientRetries(1).build()).build()) {
      for (String id : List.of("a", "b", "c")) {
        RunHandle<String> run = workbench.start(WORK, "", RunOptions.defaults().withId(id));
        pauses.add(clock.advanceToNextAlarm());
        run.await();
      }
    }
    assertThat(pauses).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(longs = {45, 900})
  void theTimeThatAServiceNamesIsWaitedFor(long seconds) {
    fake.onAny().rateLimited(Duration.ofSeconds(seconds)).answer("done");
    assertThat(run().succeeded()).isTrue();
    assertThat(elapsed()).isBetween(Duration.ofSeconds(seconds), Duration.ofSeconds(seconds + 1));
    assertThat(fake.requests()).hasSize(2);
  }

  @Test
  void waitsThatAddUpToMoreThanTheLimitStopTheRun() {
    fake.onAny().rateLimited(Duration.ofMinutes(6));
    assertThat(run().resumeAt().orElseThrow())
        .isBetween(start.plusSeconds(18 * 60), start.plusSeconds(18 * 60 + 2));
    assertThat(fake.requests()).hasSize(3);
  }

  @Test
  void aUsageLimitStopsTheRunAtOnceWithItsReset() {
    fake.onAny()
        .answerWith(
            request -> {
              throw usageLimit(Duration.ofHours(3));
            });
    assertThat(run().resumeAt()).hasValue(start.plus(Duration.ofHours(3)));
    assertThat(elapsed()).isZero();
  }

  @Test
  void onRequestTheResetIsWaitedForAndLeavesTimeForAnOverload() {
    builder.limits(Limits.builder().waitForLimits(true).build());
    fake.onAny()
        .answerWith(
            request -> {
              throw usageLimit(Duration.ofHours(3));
            })
        .fail(AgentException.Kind.TRANSIENT, "Overloaded.")
        .answer("done");
    assertThat(run().succeeded()).isTrue();
    assertThat(elapsed()).isBetween(Duration.ofHours(3), Duration.ofHours(3).plusSeconds(3));
  }

  @Test
  void aResetThatIsAlwaysPastIsNotWaitedForForEver() {
    builder.limits(Limits.builder().waitForLimits(true).build());
    fake.onAny()
        .answerWith(
            request -> {
              throw usageLimit(Duration.ofSeconds(-5));
            });
    assertThat(run().failures()).extracting(Failure::kind).containsExactly(Failure.Kind.OUTAGE);
    assertThat(elapsed()).isEqualTo(Duration.ofMinutes(15));
  }

  @Test
  void aServiceThatClaimsProgressEachTimeIsGivenUpToo() {
    fake.onAny().using(Usage.tokens(10, 10)).fail(AgentException.Kind.TRANSIENT, "Overloaded.");
    assertThat(run().failures()).extracting(Failure::kind).containsExactly(Failure.Kind.OUTAGE);
  }

  @Test
  void workBetweenTwoFaultsIsNoOutage() {
    fake.onAny()
        .fail(AgentException.Kind.TRANSIENT, "Overloaded.")
        .answerWith(
            request -> {
              clock.advance(Duration.ofHours(1));
              throw new AgentException(
                  AgentException.Kind.TRANSIENT, "Overloaded.", Usage.tokens(10, 10));
            })
        .answer("done");
    assertThat(run().succeeded()).isTrue();
  }

  @Test
  void routesTakeTurnsUntilOneIsBack() {
    FakeAgentRuntime other = new FakeAgentRuntime("other");
    builder
        .runtime(other)
        .role(Role.named("writer").addRoutes(Route.to("fake"), Route.to("other")).build());
    fake.onAny()
        .answerWith(
            request -> {
              if (fake.requests().size() <= 5) {
                throw new AgentException(AgentException.Kind.TRANSIENT, "Overloaded.");
              }
              return "back";
            });
    other.onAny().fail(AgentException.Kind.TRANSIENT, "Overloaded.");
    assertThat(run().output()).isEqualTo("back");
    assertThat(other.requests()).hasSize(5);
  }

  @Test
  void aFallbackWithoutCreditDoesNotEndTheWaitForTheFirstRoute() {
    FakeAgentRuntime other = new FakeAgentRuntime("other");
    builder
        .runtime(other)
        .role(Role.named("writer").addRoutes(Route.to("fake"), Route.to("other")).build());
    fake.onAny().rateLimited(Duration.ofMinutes(5)).answer("back");
    other.onAny().fail(AgentException.Kind.FATAL, "Out of credit.");
    assertThat(run().output()).isEqualTo("back");
    assertThat(other.requests()).hasSize(1);
  }

  @Test
  void theLimitsOfAnEarlierReleaseAreReadWithTheDefaultWait() {
    Limits stored = Shape.of(Limits.class).fromJson(Shape.toJson(Map.of("transientRetries", 4)));
    assertThat(stored)
        .isEqualTo(Limits.builder().transientRetries(4).maxWait(Duration.ofMinutes(15)).build());
  }
}
