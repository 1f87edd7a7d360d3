package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Usage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.Stream;

/** Adds up the usage of a call's model requests. Until something is reported, it is unknown. */
final class UsageTotal {
  // Programs add prices in floating point, which leaves noise in the last digits.
  private static final int COST_DIGITS = 10;

  /** No count or price is above this or below 0. Such a number counts as not reported. */
  private static final double MOST = 1e15;

  private long input;
  private long output;
  private long cacheRead;
  private long cacheWrite;
  private BigDecimal cost = BigDecimal.ZERO;
  private boolean unpriced;

  static long sum(JsonNode counters, String... keys) {
    return Stream.of(keys)
        .map(counters::path)
        .filter(UsageTotal::isAmount)
        .mapToLong(JsonNode::asLong)
        .sum();
  }

  static BigDecimal price(JsonNode usd) {
    return isAmount(usd) ? usd.decimalValue() : BigDecimal.ZERO;
  }

  private static boolean isAmount(JsonNode number) {
    return number.asDouble() > 0 && number.asDouble() <= MOST;
  }

  /** Both programs count cached tokens beside their input. */
  void add(long uncached, long read, long written, long outputTokens, JsonNode costUsd) {
    long inputTokens = uncached + read + written;
    cacheRead += read;
    cacheWrite += written;
    input += inputTokens;
    output += outputTokens;
    cost = cost.add(price(costUsd));
    // A program that has no price for a model says that its tokens cost nothing.
    unpriced |= inputTokens + outputTokens > 0 && price(costUsd).signum() == 0;
  }

  void clear() {
    input = 0;
    output = 0;
    cacheRead = 0;
    cacheWrite = 0;
    cost = BigDecimal.ZERO;
    unpriced = false;
  }

  Usage usage() {
    if (input + output == 0) {
      return Usage.unknown();
    }
    Usage tokens = Usage.tokens(input, output).withCache(cacheRead, cacheWrite);
    return unpriced
        ? tokens
        : tokens.withCost(cost.setScale(COST_DIGITS, RoundingMode.HALF_UP).stripTrailingZeros());
  }
}
