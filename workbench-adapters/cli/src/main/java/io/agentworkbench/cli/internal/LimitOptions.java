package io.agentworkbench.cli.internal;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.Limits;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The caps on a run. Each can be lifted with "none". */
@AutoService(OptionGroup.class)
public final class LimitOptions implements OptionGroup {
  private static final String NONE = "none";

  @Option(names = "--max-agents", paramLabel = "N", description = "Most agent calls, or none.")
  @Nullable String agents;

  @Option(names = "--max-tokens", paramLabel = "N", description = "Most tokens, or none.")
  @Nullable String tokens;

  @Option(
      names = "--max-output-tokens",
      paramLabel = "N",
      description = "Most output tokens, or none.")
  @Nullable String outputTokens;

  @Option(names = "--max-cost", paramLabel = "USD", description = "Most cost, or none.")
  @Nullable String cost;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Most working time, such as 90s, 30m or 2h, or none.")
  @Nullable String timeout;

  @Option(
      names = "--max-wait",
      paramLabel = "DURATION",
      description = "How long a call waits out an outage or a rate limit; 15m by default.")
  @Nullable String maxWait;

  @Option(
      names = "--wait-for-limits",
      description = "Wait for a usage limit to reset, however long. Undo it with =false.")
  @Nullable Boolean waitForLimits;

  /** The base, but for the limits that were given. */
  public Limits over(Limits base) {
    Limits.Builder limits = Limits.builder().from(base);
    if (agents != null) {
      limits.maxAgentCalls(count("--max-agents", agents).orElse(Long.MAX_VALUE));
    }
    if (tokens != null) {
      limits.maxTokens(count("--max-tokens", tokens));
    }
    if (outputTokens != null) {
      limits.maxOutputTokens(count("--max-output-tokens", outputTokens));
    }
    if (cost != null) {
      limits.maxCostUsd(cost.equals(NONE) ? Optional.empty() : Optional.of(dollars(cost)));
    }
    if (timeout != null) {
      limits.timeout(timeout.equals(NONE) ? Optional.empty() : Optional.of(time(timeout)));
    }
    if (maxWait != null) {
      String typed = maxWait;
      limits.maxWait(
          Durations.parse(typed)
              .orElseThrow(
                  () ->
                      new WorkbenchException(
                          "--max-wait takes a time such as 90s or 30m, or 0, not '"
                              + typed
                              + "'.")));
    }
    if (waitForLimits != null) {
      limits.waitForLimits(waitForLimits);
    }
    return limits.build();
  }

  private static OptionalLong count(String option, String typed) {
    if (typed.equals(NONE)) {
      return OptionalLong.empty();
    }
    if (!typed.matches("[0-9]{1,18}")) {
      throw refusal(option, typed, "a whole number");
    }
    return OptionalLong.of(Long.parseLong(typed));
  }

  private static BigDecimal dollars(String typed) {
    if (!typed.matches("\\$?[0-9]*\\.?[0-9]+")) {
      throw refusal("--max-cost", typed, "an amount of dollars such as 2.50");
    }
    return new BigDecimal(typed.replace("$", ""));
  }

  private static Duration time(String typed) {
    return Durations.parse(typed.matches("[0-9.]+") ? typed + "s" : typed)
        .filter(Duration::isPositive)
        .orElseThrow(() -> refusal("--timeout", typed, "a time such as 90s, 30m or 2h"));
  }

  private static WorkbenchException refusal(String option, String typed, String wanted) {
    return new WorkbenchException(
        "%s takes %s, or none, not '%s'.".formatted(option, wanted, typed));
  }
}
