package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Body;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** What holds on every back end. {@code WaitingTest} has the long waits, on a fake clock. */
public class OutageTest extends Behaviour {
  private static final Duration HOURS = Duration.ofHours(5);

  private static Ref<String> work(Flow flow) {
    return flow.agent("work").prompt("Work.");
  }

  private void neverWait() {
    builder.limits(Limits.builder().maxWait(Duration.ZERO).build());
  }

  @Test
  protected void anAttemptDoesNotTolerateAnOutage() {
    neverWait();
    fake.onAny().fail(AgentException.Kind.TRANSIENT, "Overloaded.");
    RunResult<JsonNode> result = run(flow -> flow.attempt("try", OutageTest::work));
    assertThat(result.status()).isEqualTo(RunStatus.FAILED);
    assertThat(failures(result)).containsExactly("try/work OUTAGE");
    assertThat(result.resumeAt().orElseThrow()).isAfter(result.updated());
  }

  @Test
  protected void aCriticsOutageIsNoRejection() {
    neverWait();
    fake.onStep("work").answer("draft");
    fake.onRole("critic").fail(AgentException.Kind.TRANSIENT, "Overloaded.");
    RunResult<JsonNode> result =
        run(flow -> flow.agent("work").prompt("Work.").critic(Critic.agent("It is right.")));
    assertThat(failures(result)).containsExactly("work OUTAGE");
    assertThat(result.rejections()).isEmpty();
    assertThat(steps()).hasSize(2);
  }

  @Test
  protected void aLongLimitStopsThePipelineAndSaysWhenToGoOn() {
    fake.onAny().rateLimited(HOURS);
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.pipeline(
                        "items",
                        items("a", "b", "c"),
                        (each, item) -> each.attempt("try", OutageTest::work))
                    .concurrency(1));
    assertThat(failures(result)).containsExactly("items[0]/try/work OUTAGE");
    assertThat(steps()).hasSize(1);
    Instant reset = result.resumeAt().orElseThrow();
    assertThat(reset)
        .isBetween(result.started().plus(HOURS).minusSeconds(1), result.updated().plus(HOURS));
    assertThat(result.failures().getFirst().message())
        .contains("rate limit", "Resume it at " + reset);
  }

  @Test
  protected void aLimitedRouteYieldsToTheNextAndIsLeftAloneByLaterCalls() {
    FakeAgentRuntime other = new FakeAgentRuntime("other");
    builder
        .runtime(other)
        .role(Role.named("writer").addRoutes(Route.to("fake"), Route.to("other")).build());
    fake.onAny().rateLimited(HOURS);
    other.onAny().answer("done");
    RunResult<JsonNode> result =
        run(
            flow -> {
              flow.agent("first").role("writer").prompt("Work.");
              return flow.agent("second").role("writer").prompt("Work.");
            });
    assertThat(result.succeeded()).isTrue();
    assertThat(result.resumeAt()).isEmpty();
    assertThat(steps()).containsExactly("first");
  }

  @Test
  protected void aRetryIsAnnouncedAndGoesOnInTheSessionOfTheFault() {
    fake.onAny()
        .answerWith(
            request -> {
              throw new AgentException(AgentException.Kind.TRANSIENT, "Overloaded.")
                  .withSession("half done");
            })
        .answer("done");
    RunResult<JsonNode> result = run(OutageTest::work);
    assertThat(result.succeeded()).isTrue();
    assertThat(fake.requests())
        .extracting(AgentRequest::unfinishedSession)
        .containsExactly(Optional.empty(), Optional.of("half done"));
    assertThat(backend.events(result.runId()))
        .map(RunEvent::event)
        .filteredOn(Event.CallPostponed.class::isInstance)
        .hasSize(1);
  }

  @Test
  protected void aWaitingCallHoldsNoSlotAndEndsWhenTheRunHalts() {
    builder.concurrency(1);

    FakeAgentRuntime other = new FakeAgentRuntime("other");
    other.onAny().fail(AgentException.Kind.FATAL, "Bad key.");
    builder.runtime(other);
    CountDownLatch limited = new CountDownLatch(1);
    builder.commands(
        (arguments, folder, context) -> {
          limited.await();
          return new CommandResult(arguments, 0, "");
        });
    FakeAgentRuntime first = new FakeAgentRuntime("first");
    first
        .onAny()
        .answerWith(
            request -> {
              limited.countDown();
              throw new AgentException(AgentException.Kind.TRANSIENT, "Slow down.")
                  .withRetryAfter(Duration.ofMinutes(10));
            });
    builder.runtime(first);
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.pipeline(
                    "items",
                    items("waits", "stops"),
                    (each, item) ->
                        each.branch(
                            "kind",
                            item,
                            Map.<String, Body<String>>of(
                                "waits",
                                    f -> f.agent("work").route(Route.to("first")).prompt("Work."),
                                "stops",
                                    f -> {
                                      f.command("later", "true");
                                      return f.agent("work")
                                          .route(Route.to("other"))
                                          .prompt("Work.");
                                    }))));
    assertThat(failures(result)).containsExactly("items[1]/kind#stops/work FATAL");
    assertThat(result.resumeAt()).isEmpty();
  }
}
