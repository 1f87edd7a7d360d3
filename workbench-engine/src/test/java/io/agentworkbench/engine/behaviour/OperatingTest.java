package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Retry;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** Retries, labels, prices and text, which are the same on every back end. */
public class OperatingTest extends Behaviour {
  private static final Duration MOMENT = Duration.ofMillis(2);

  private final List<String> keys = new CopyOnWriteArrayList<>();

  /** A runtime that reports only tokens, and whose answer comes in two pieces. */
  private final class Metered implements AgentRuntime {
    @Override
    public String name() {
      return "metered";
    }

    @Override
    public Set<Capability> capabilities() {
      return Set.of();
    }

    @Override
    public boolean needsPrices() {
      return true;
    }

    @Override
    public AgentResult call(AgentRequest request, AgentContext context) {
      keys.add(request.idempotencyKey());
      context.text("For ");
      context.text(context.labels().toString());
      return AgentResult.builder()
          .text("For " + context.labels())
          .usage(Usage.tokens(1_000_000, 0))
          .build();
    }
  }

  private Ref<String> failing(Flow flow, Retry retry, Exception... failures) {
    return flow.task(
            "pay",
            Ref.of("x"),
            String.class,
            (input, context) -> {
              keys.add(context.idempotencyKey());
              if (keys.size() <= failures.length) {
                throw failures[keys.size() - 1];
              }
              return "paid";
            })
        .retry(retry.backoff(MOMENT, MOMENT));
  }

  @Test
  void aTaskIsTriedAgainUnderOneKeyAfterSubclassesAndCausesOfWhatItNames() {
    RunResult<JsonNode> result =
        run(
            flow ->
                failing(
                    flow,
                    Retry.on(IOException.class),
                    new java.net.ConnectException(),
                    new UncheckedIOException(new IOException())));

    assertThat(result.output().asText()).isEqualTo("paid");
    assertThat(result.succeeded()).isTrue();
    assertThat(keys).hasSize(3).containsOnly(keys.getFirst());
  }

  @Test
  void aFailureThatItDoesNotNameEndsItAtOnce() {
    RunResult<JsonNode> result =
        run(
            flow ->
                failing(
                    flow,
                    Retry.on(List.of("StateException")),
                    new IllegalStateException("declined")));

    assertThat(failures(result)).containsExactly("pay TASK");
    assertThat(keys).hasSize(1);
  }

  @Test
  void theLastAttemptsFailureIsTheSteps() {
    RunResult<JsonNode> result =
        run(
            flow ->
                failing(
                    flow,
                    Retry.on(List.of("IOException")).attempts(2),
                    new IOException("one"),
                    new IOException("two")));

    assertThat(failures(result)).containsExactly("pay TASK");
    assertThat(result.failures().getFirst().message()).endsWith("two (attempt 2 of 2)");
  }

  @Test
  void labelsReachActionsAndRuntimesInNestedWorkflowsAndTextReachesItsListener() throws Exception {
    BlockingQueue<String> pieces = new LinkedBlockingQueue<>();
    builder
        .runtime(new Metered())
        .defaultRuntime("metered")
        .textListener(text -> pieces.add(text.text()));
    Workflow<String, String> inner =
        Workflow.define(
            "inner",
            String.class,
            String.class,
            (flow, input) ->
                flow.task(
                    "stamp",
                    flow.agent("draft").prompt("Go."),
                    String.class,
                    (draft, context) -> draft + context.labels()));
    Workflow<String, String> outer =
        Workflow.define(
            "outer", String.class, String.class, (flow, input) -> flow.call("inner", inner, input));
    backend = backend(builder, outer);

    RunResult<String> result =
        backend
            .client()
            .start(outer, "x", RunOptions.defaults().withLabel("tenant", "acme"))
            .await();

    assertThat(result.output()).isEqualTo("For {tenant=acme}{tenant=acme}");
    assertThat(List.of(pieces.take(), pieces.take())).containsExactly("For ", "{tenant=acme}");
    assertThat(((Event.RunStarted) backend.events(result.runId()).getFirst().event()).labels())
        .containsEntry("tenant", "acme");
  }

  @Test
  void underALimitOnCostAPricedModelIsCountedAndAnUnpricedOneIsNeverCalled() {
    builder
        .runtime(new Metered())
        .defaultRuntime("metered")
        .price("metered/known", Price.perMillion(3, 15))
        .limits(Limits.builder().maxCostUsd(new BigDecimal(1000)).build());

    RunResult<JsonNode> result =
        run(
            flow -> {
              flow.agent("one").route(Route.any().withModel("known")).prompt("Go.");
              flow.agent("two").route(Route.any().withModel("known-2031-01-01")).prompt("Go.");
              return flow.agent("three").route(Route.any().withModel("known-pro")).prompt("Go.");
            });

    assertThat(failures(result)).containsExactly("three LIMIT");
    assertThat(result.failures().getFirst().message()).contains("Give a price for 'known-pro'");
    assertThat(result.spend().costUsd()).isEqualByComparingTo("6");
    assertThat(keys).hasSize(2);
  }
}
