package io.agentworkbench.run;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.agentworkbench.internal.json.ValueStyle;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.immutables.value.Value;

/**
 * The host's caps on one run, nested workflows included. A spent cap stops the run, which can be
 * resumed with a higher one. Calls in flight finish, so tokens and cost can overshoot by those
 * calls. If a runtime does not report what a cap counts, the run stops too: unknown is not zero.
 *
 * <p>Make one with its builder. Only Workbench implements this interface.
 */
@Value.Immutable
@ValueStyle
@JsonDeserialize(builder = Limits.Builder.class)
public interface Limits {
  /** Starts from the defaults. */
  static Builder builder() {
    return new Builder();
  }

  /** The default of each limit, which leaves tokens, cost and time without a cap. */
  static Limits defaults() {
    return builder().build();
  }

  /** Agent calls, reruns and critics included; 1,000 by default. Repeats after a fault are free. */
  @Value.Default
  default long maxAgentCalls() {
    return 1_000;
  }

  /** Input and output tokens together. */
  OptionalLong maxTokens();

  /** Output tokens alone. */
  OptionalLong maxOutputTokens();

  /** The cost in US dollars, as the runtimes report it. */
  Optional<BigDecimal> maxCostUsd();

  /**
   * Working time over all resumes, without waiting for people. When spent it ends running calls.
   */
  Optional<Duration> timeout();

  /** How deep workflows and scripts may call one another; 8 by default. */
  @Value.Default
  default int maxDepth() {
    return 8;
  }

  /** Reruns after a critic's rejection, for a step that does not say; 1 by default. */
  @Value.Default
  default int stepRetries() {
    return 1;
  }

  /** The most reruns that a step may ask for; 3 by default. */
  @Value.Default
  default int maxStepRetries() {
    return 3;
  }

  /** Reruns after rejections in the whole run; 6 by default. */
  @Value.Default
  default int maxRunRetries() {
    return 6;
  }

  /** How often an answer that breaks its schema goes back with the errors; 2 by default. */
  @Value.Default
  default int answerRepairs() {
    return 2;
  }

  /**
   * The most repeats of a call on one route after transient faults. By default only {@link
   * #maxWait} bounds them, and routes take turns after four repeats each. Pauses double from about
   * 1 s to 30 s.
   */
  @Value.Default
  default int transientRetries() {
    return Integer.MAX_VALUE;
  }

  /**
   * How long a call waits for an outage or a rate limit to pass; 15 minutes by default. Then the
   * run stops, and {@link RunResult#resumeAt} says when to go on.
   */
  @Value.Default
  default Duration maxWait() {
    return Duration.ofMinutes(15);
  }

  /**
   * Whether a call waits until the time that its service names, however far beyond {@link
   * #maxWait}.
   */
  @Value.Default
  default boolean waitForLimits() {
    return false;
  }

  /** Refuses negative limits. */
  @Value.Check
  default void validate() {
    if (java.util.stream.LongStream.of(
                maxAgentCalls(),
                maxTokens().orElse(0),
                maxOutputTokens().orElse(0),
                maxDepth(),
                stepRetries(),
                maxStepRetries(),
                maxRunRetries(),
                answerRepairs(),
                transientRetries())
            .anyMatch(limit -> limit < 0)
        || maxCostUsd().filter(cost -> cost.signum() < 0).isPresent()
        || maxWait().isNegative()
        || timeout().filter(Duration::isNegative).isPresent()) {
      throw new IllegalArgumentException("A limit cannot be negative: " + this);
    }
  }

  /**
   * Builds limits. It has a setter named after each limit. {@code from(limits)} starts from
   * existing ones.
   */
  final class Builder extends ImmutableLimits.Builder {
    Builder() {}
  }
}
