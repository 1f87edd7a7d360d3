package io.agentworkbench.agent;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What one call used. What the runtime did not report is empty, not zero.
 *
 * @param inputTokens all input, cached or not
 * @param cacheReadTokens the part of the input that is known to have come from the cache
 * @param cacheWriteTokens the part of the input that is known to have gone into the cache
 */
public record Usage(
    OptionalLong inputTokens,
    OptionalLong outputTokens,
    Optional<BigDecimal> costUsd,
    @JsonProperty(defaultValue = "0") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        long cacheReadTokens,
    @JsonProperty(defaultValue = "0") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        long cacheWriteTokens) {
  private static final Usage UNKNOWN =
      new Usage(OptionalLong.empty(), OptionalLong.empty(), Optional.empty());

  /** Usage without a cache. */
  public Usage(OptionalLong inputTokens, OptionalLong outputTokens, Optional<BigDecimal> costUsd) {
    this(inputTokens, outputTokens, costUsd, 0, 0);
  }

  public Usage {
    if (inputTokens.orElse(0) < 0
        || outputTokens.orElse(0) < 0
        || cacheReadTokens < 0
        || cacheWriteTokens < 0
        || costUsd.orElse(BigDecimal.ZERO).signum() < 0) {
      throw new IllegalArgumentException("Usage cannot be negative.");
    }
  }

  /** Nothing was reported. */
  public static Usage unknown() {
    return UNKNOWN;
  }

  /** Known tokens at an unknown cost. */
  public static Usage tokens(long input, long output) {
    return new Usage(OptionalLong.of(input), OptionalLong.of(output), Optional.empty());
  }

  /** A copy with this cost in US dollars. */
  public Usage withCost(BigDecimal usd) {
    return new Usage(
        inputTokens, outputTokens, Optional.of(usd), cacheReadTokens, cacheWriteTokens);
  }

  /** A copy in which so many of the input tokens were read from the cache, and written to it. */
  public Usage withCache(long read, long written) {
    return new Usage(inputTokens, outputTokens, costUsd, read, written);
  }
}
