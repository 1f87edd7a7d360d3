package io.agentworkbench.langchain4j.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PricesTest {
  private final MockApi server = new MockApi();
  private final WorkbenchBuilder host =
      Workbench.builder()
          .store(RunStores.inMemory())
          .limits(Limits.builder().maxCostUsd(new BigDecimal(1000)).build());

  PricesTest() throws IOException {
    ModelApiTest.apis().map(server::runtime).forEach(host::runtime);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /** Each call has 100 plain and 30 cached tokens of input, and 20 of output. */
  @ParameterizedTest
  @CsvSource({"anthropic, claude-sonnet-4-6, 0.001218", "openai, gpt-5-2025-08-07, 0.0006575"})
  void listedModelsRunUnderALimitWhereverTheyCountTheirCache(
      String runtime, String model, String cost) {
    RunResult<String> result = run(runtime, model);

    assertThat(result.succeeded()).isTrue();
    assertThat(result.spend().costUsd()).isEqualByComparingTo(cost);
  }

  @Test
  void writingTheCacheAndALongPromptHaveTheirOwnPrices() {
    for (int input : List.of(1_000, 100_000)) {
      server.respond(
          200,
          """
          {"model": "claude-haiku-5-5", "content": [{"type": "text", "text": "Hi"}], "stop_reason": "end_turn",
           "usage": {"input_tokens": %d, "cache_creation_input_tokens": 8000, "output_tokens": 0}}
          """
              .formatted(input));
    }

    assertThat(run("anthropic", "claude-haiku-5-5").agentCalls())
        .map(call -> call.usage().costUsd().orElseThrow().toPlainString())
        .containsExactly("0.0011", "0.055");
  }

  @Test
  void theHostsPriceGoesBeforeTheListAndARuntimesBeforeBoth() {
    host.price("gpt-5", Price.perMillion(1000, 0).withCache(100, 0))
        .price("ollama/*", Price.perMillion(0, 0));

    assertThat(run("openai", "gpt-5").spend().costUsd()).isEqualByComparingTo("0.206");
    assertThat(run("ollama", "gpt-5").spend().costUsd()).isZero();
    assertThat(run("ollama", "qwen3").succeeded()).isTrue();
  }

  @Test
  void anUnlistedModelIsRefusedUnpaidUnderALimitAndNeverCountedAsFree() {
    RunResult<String> refused = run("ollama", "qwen3");
    assertThat(refused.failures().getFirst().message()).contains("'qwen3' has no price");
    assertThat(server.requests).isEmpty();

    host.limits(Limits.defaults());
    assertThat(run("ollama", "qwen3").spend().callsWithoutCost()).isEqualTo(2);
  }

  @Test
  void theLimitStopsTheRunAndAFailedCallCountsTowardsIt() {
    host.limits(Limits.builder().maxCostUsd(new BigDecimal("0.0001")).build());
    assertThat(run("openai", "gpt-5").failures().getFirst().message())
        .contains("has used $0.00032875");

    server.cutShort = true;
    assertThat(run("openai", "gpt-5").spend().costUsd()).isEqualByComparingTo("0.00032875");
  }

  private RunResult<String> run(String runtime, String model) {
    try (Workbench workbench = host.defaultRuntime(runtime).build()) {
      return workbench.run(
          Workflow.define(
              "two",
              String.class,
              String.class,
              (flow, input) -> {
                flow.agent("one").route(Route.any().withModel(model)).prompt("Go.");
                return flow.agent("two").route(Route.any().withModel(model)).prompt("Go.");
              }),
          "x");
    }
  }
}
