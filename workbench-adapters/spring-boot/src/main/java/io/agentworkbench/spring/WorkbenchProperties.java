package io.agentworkbench.spring;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under "workbench".
 *
 * @param store Where runs are kept.
 * @param state Folder of the journal or, with PostgreSQL, of the files that stay on this host.
 * @param postgres Settings of the PostgreSQL store.
 * @param workspace Folder that runs work in. By default each run gets an empty one.
 * @param defaultRuntime Runtime for steps that name none. A model's runtime has its bean's name.
 * @param runtimes Runtimes to make by name, such as "claude-code", each with its settings.
 * @param concurrency Number of agents that run at once, over all runs.
 * @param shutdownGrace Time that calls in flight get to finish at shutdown.
 * @param limits Caps on each run.
 * @param prices Prices by model, in place of the built-in list.
 */
@ConfigurationProperties("workbench")
public record WorkbenchProperties(
    @DefaultValue("auto") Store store,
    @Nullable Path state,
    @DefaultValue Postgres postgres,
    @Nullable Path workspace,
    @Nullable String defaultRuntime,
    @DefaultValue Map<String, Map<String, Object>> runtimes,
    @DefaultValue("16") int concurrency,
    @DefaultValue("20s") Duration shutdownGrace,
    @DefaultValue RunLimits limits,
    @DefaultValue Map<String, ModelPrice> prices) {

  /** Where runs are kept. A {@code RunStore} bean overrules this. */
  public enum Store {
    /** PostgreSQL if the application has a DataSource, and otherwise the journal. */
    AUTO,
    /** The application's DataSource. */
    POSTGRES,
    /** Files on this machine. */
    JOURNAL,
    /** Nowhere that outlasts the application: for tests. */
    MEMORY
  }

  /**
   * Settings of the PostgreSQL store.
   *
   * @param schema Schema that holds its tables.
   * @param migrate Whether it creates and updates its tables itself.
   * @param lease Time for which an instance may be silent before others take over its runs.
   */
  public record Postgres(
      @DefaultValue("workbench") String schema,
      @DefaultValue("true") boolean migrate,
      @Nullable Duration lease) {}

  /**
   * Caps on each run. Those left out keep the defaults of {@code Limits}.
   *
   * @param maxAgentCalls Agent calls, reruns and critics included.
   * @param maxTokens Input and output tokens together.
   * @param maxCostUsd Cost in US dollars.
   * @param timeout Working time, without waiting for people.
   * @param maxWait Time that a call waits for an outage or a rate limit to pass.
   */
  public record RunLimits(
      @Nullable Long maxAgentCalls,
      @Nullable Long maxTokens,
      @Nullable BigDecimal maxCostUsd,
      @Nullable Duration timeout,
      @Nullable Duration maxWait) {}

  /**
   * What a model's tokens cost.
   *
   * @param input US dollars for a million input tokens.
   * @param output US dollars for a million output tokens.
   */
  public record ModelPrice(Double input, Double output) {
    public ModelPrice {
      if (input == null || output == null) {
        throw new IllegalArgumentException("A price needs both 'input' and 'output'.");
      }
    }
  }
}
