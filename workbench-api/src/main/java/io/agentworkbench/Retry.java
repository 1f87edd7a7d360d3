package io.agentworkbench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The failures after which a task is tried again, and when. Immutable.
 *
 * <pre>{@code
 * flow.task("refund", refund, order).retry(Retry.on(IOException.class).attempts(5));
 * }</pre>
 *
 * <p>All attempts have the same {@linkplain ActionContext#idempotencyKey idempotency key}. Their
 * number and the time of the next are journalled, so a restart changes neither. An attempt that a
 * crash cut short is not counted, and is made again as {@link TaskStep#repeatable} says.
 *
 * <p>A resume keeps a failed task's key, unless it is {@code from} that step.
 *
 * @param failures names of exception classes, with or without their package. One matches if the
 *     task's exception, or any of its causes, is of that class or a subclass. The step's own
 *     timeout counts as a {@link java.util.concurrent.TimeoutException}.
 * @param attempts how often the task is tried, the first time included
 * @param backoff the first pause, which doubles each time. So that runs do not come back together,
 *     up to half of each pause is left out.
 */
public record Retry(List<String> failures, int attempts, Duration backoff, Duration maxBackoff) {
  private static final Duration SHORTEST = Duration.ofMillis(1);
  private static final Duration LONGEST = Duration.ofDays(365);

  public Retry {
    failures = List.copyOf(failures);
    if (failures.isEmpty()) {
      throw new WorkbenchException(
          "A retry names no failure. Name an exception, such as IOException.");
    }
    for (String name : failures) {
      if (!name.matches("([\\p{L}\\p{N}_$]+\\.)*[\\p{Lu}\\p{Lo}][\\p{L}\\p{N}_$]*")) {
        throw new WorkbenchException(
            "'" + name + "' is not the name of an exception. Write one such as IOException.");
      }
    }
    if (attempts < 1) {
      throw new WorkbenchException("A retry needs at least 1 attempt, not " + attempts + ".");
    }
    if (backoff.compareTo(SHORTEST) < 0
        || maxBackoff.compareTo(backoff) < 0
        || maxBackoff.compareTo(LONGEST) > 0) {
      throw new WorkbenchException(
          "A retry's pauses must lie between a millisecond and a year, and the first cannot exceed the longest.");
    }
  }

  /** Three attempts, with pauses that begin at a second and grow to a minute. */
  @SafeVarargs
  public static Retry on(Class<? extends Exception>... failures) {
    List<String> names = new ArrayList<>();
    for (Class<? extends Exception> failure : failures) {
      names.add(failure.getName());
    }
    return on(names);
  }

  /** The same for exceptions by name. */
  public static Retry on(List<String> failures) {
    return new Retry(failures, 3, Duration.ofSeconds(1), Duration.ofMinutes(1));
  }

  /** A copy with so many attempts in all. */
  public Retry attempts(int attempts) {
    return new Retry(failures, attempts, backoff, maxBackoff);
  }

  /** A copy whose pauses double from {@code first} up to {@code longest}. */
  public Retry backoff(Duration first, Duration longest) {
    return new Retry(failures, attempts, first, longest);
  }
}
