package io.agentworkbench.agent;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a model's tokens cost, in US dollars for a million.
 *
 * @param input for input that neither comes from the cache nor goes into it
 */
public record Price(
    BigDecimal input, BigDecimal output, BigDecimal cacheRead, BigDecimal cacheWrite) {
  public Price {
    if (Stream.of(input, output, cacheRead, cacheWrite).anyMatch(usd -> usd.signum() < 0)) {
      throw new IllegalArgumentException("A price cannot be negative.");
    }
  }

  /** A price at which cached input costs as much as any other. */
  public static Price perMillion(double input, double output) {
    BigDecimal any = BigDecimal.valueOf(input);
    return new Price(any, BigDecimal.valueOf(output), any, any);
  }

  /** A copy with these prices for input that is read from the cache, and written to it. */
  public Price withCache(double read, double write) {
    return new Price(input, output, BigDecimal.valueOf(read), BigDecimal.valueOf(write));
  }

  /** What the usage costs; empty unless both its input and its output are known. */
  public Optional<BigDecimal> costOf(Usage usage) {
    if (usage.inputTokens().isEmpty() || usage.outputTokens().isEmpty()) {
      return Optional.empty();
    }
    long plain =
        Math.max(
            0,
            usage.inputTokens().getAsLong() - usage.cacheReadTokens() - usage.cacheWriteTokens());
    return Optional.of(
        input
            .multiply(BigDecimal.valueOf(plain))
            .add(cacheRead.multiply(BigDecimal.valueOf(usage.cacheReadTokens())))
            .add(cacheWrite.multiply(BigDecimal.valueOf(usage.cacheWriteTokens())))
            .add(output.multiply(BigDecimal.valueOf(usage.outputTokens().getAsLong())))
            .movePointLeft(6)
            .stripTrailingZeros());
  }
}
