package io.agentworkbench.engine.internal.ledger;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Keeps the text in messages and records to a readable size. */
public final class Texts {
  private static final int LISTED = 30;
  private static final int DETAIL = 64 * 1024;

  private Texts() {}

  /** The text, or its start and end around a note of how much is left out. */
  public static String clip(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int head = PlainText.boundary(text, limit / 2);
    int tail = PlainText.boundary(text, text.length() - limit / 2);
    return text.substring(0, head)
        + "\n[... "
        + (tail - head)
        + " characters left out ...]\n"
        + text.substring(tail);
  }

  /** The text at the size that a failure's detail or a rule's evidence may have. */
  public static String detail(String text) {
    return clip(text, DETAIL);
  }

  public static String list(List<String> names) {
    String listed = names.stream().limit(LISTED).collect(joining(", "));
    return names.size() <= LISTED ? listed : listed + " and " + (names.size() - LISTED) + " more";
  }

  /** A failure caused by an exception. One of ours is already worded for the user. */
  public static Failure failure(String step, Failure.Kind kind, String prefix, Throwable cause) {
    String message =
        cause instanceof WorkbenchException ? String.valueOf(cause.getMessage()) : prefix + cause;
    return new Failure(
        step, kind, detail(message), detail(Throwables.getStackTraceAsString(cause)), false);
  }

  /** A duration as people write it, such as "1h30m". */
  public static String duration(Duration duration) {
    return duration.toString().substring(2).toLowerCase(Locale.ROOT);
  }
}
