package io.agentworkbench.engine;

import io.agentworkbench.WorkbenchException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The most that the runs which share a label's value may spend together, as all runs of one tenant.
 * It is checked before each agent call, against the {@linkplain WorkbenchClient#spend spend} of all
 * engines on the store. So the calls that have begun when it is reached may take the sum past it.
 *
 * <p>A run that meets it fails with {@link io.agentworkbench.run.Failure.Kind#LIMIT}. Resume the
 * run once the cap is higher or the next period has begun. Runs without the label have no cap.
 */
public final class SpendCap {
  private final String label;
  private final Function<String, Optional<BigDecimal>> usd;
  private final UnaryOperator<Instant> period;

  private SpendCap(
      String label, Function<String, Optional<BigDecimal>> usd, UnaryOperator<Instant> period) {
    this.label = label;
    this.usd = usd;
    this.period = period;
  }

  /** So many US dollars for each value of the label, over all time. */
  public static SpendCap usd(String label, BigDecimal most) {
    if (most.signum() < 0) {
      throw new WorkbenchException(
          "The cap on '" + label + "' is $" + most.toPlainString() + ". Give 0 or more.");
    }
    return usd(label, value -> Optional.of(most));
  }

  /**
   * An amount for each value, or empty for no cap. The function is asked before each call, from
   * many threads, so a cap can change while the engine runs.
   */
  public static SpendCap usd(String label, Function<String, Optional<BigDecimal>> most) {
    return new SpendCap(label, most, now -> Instant.MIN);
  }

  /** Counts only the present calendar month in this zone. */
  public SpendCap perMonth(ZoneId zone) {
    return new SpendCap(
        label,
        usd,
        now -> LocalDate.ofInstant(now, zone).withDayOfMonth(1).atStartOfDay(zone).toInstant());
  }

  /** Counts only the present day in this zone. */
  public SpendCap perDay(ZoneId zone) {
    return new SpendCap(
        label, usd, now -> LocalDate.ofInstant(now, zone).atStartOfDay(zone).toInstant());
  }

  /** The label's name. */
  public String label() {
    return label;
  }

  /** The cap for this value now, in US dollars. */
  public Optional<BigDecimal> usdFor(String value) {
    return usd.apply(value);
  }

  /** When the period that holds this time began; {@link Instant#MIN} without periods. */
  public Instant periodStart(Instant now) {
    return period.apply(now);
  }
}
