package io.agentworkbench.agents.internal;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads when to try again from the messages of programs that say it only in words. */
final class RetryTimes {
  private static final Pattern SPAN =
      Pattern.compile(
          "(?i)(?:try again in|retry in|reset after) ~?((?:\\d{1,6}(?:\\.\\d+)? ?[dhms][a-z]* ?)+)");
  private static final Pattern PART = Pattern.compile("(?i)([\\d.]+) ?(ms|mil|[dhms])");

  /** Codex's "Try again at 8:57 PM", with "Jan 1st, 2027" before the time on another day. */
  private static final Pattern TIME =
      Pattern.compile("[Tt]ry again at (?:(\\w{3} \\d+)\\w\\w(, \\d{4}) )?(\\d+:\\d\\d [AP]M)");

  private RetryTimes() {}

  /** A wait such as "try again in 20s" or "reset after 3h2m". */
  static Optional<Duration> in(String message) {
    return SPAN.matcher(message)
        .results()
        .findFirst()
        .map(
            span ->
                PART.matcher(span.group(1))
                    .results()
                    .map(
                        part ->
                            Duration.ofMillis(
                                Math.round(
                                    Double.parseDouble(part.group(1)) * millis(part.group(2)))))
                    .reduce(Duration.ZERO, Duration::plus));
  }

  /** The wait until the end of a minute that the message names in local time. */
  static Optional<Duration> until(String message, ZonedDateTime now) {
    Matcher time = TIME.matcher(message);
    if (!time.find()) {
      return Optional.empty();
    }
    try {
      LocalDate day =
          time.group(1) == null
              ? now.toLocalDate()
              : LocalDate.parse(
                  time.group(1) + time.group(2),
                  DateTimeFormatter.ofPattern("MMM d, yyyy", Locale.US));
      LocalTime minute =
          LocalTime.parse(time.group(3), DateTimeFormatter.ofPattern("h:mm a", Locale.US));
      return Optional.of(
          Duration.between(now, day.atTime(minute).plusMinutes(1).atZone(now.getZone())));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static long millis(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "d" -> 86_400_000;
      case "h" -> 3_600_000;
      case "m" -> 60_000;
      case "s" -> 1_000;
      default -> 1;
    };
  }
}
