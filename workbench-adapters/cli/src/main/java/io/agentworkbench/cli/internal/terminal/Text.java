package io.agentworkbench.cli.internal.terminal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Spend;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Makes text fit for a terminal, and says numbers the way people read them. */
public final class Text {
  private static final Pattern SPACE = Pattern.compile("\\s+");
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\p{L}\\p{N}_./:=@%+,-]+");
  private static final Pattern WIDE =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\u3000-\\u303F\\uFF01-\\uFF60"
              + "\\x{1F300}-\\x{1FAFF}]");

  private Text() {}

  /** Safe text on one line of at most {@code columns}, so that it cannot pose as a line of ours. */
  public static String line(String text, int columns) {
    return cut(PlainText.visible(SPACE.matcher(text).replaceAll(" ").strip()), columns);
  }

  /** A step's path as people know it. */
  public static String step(String path) {
    return line(StepPaths.display(path), 200);
  }

  /** Every line, moved right. */
  public static String indent(String text, int columns) {
    return text.stripTrailing().indent(columns).stripTrailing();
  }

  /** An argument as it must be typed into a shell. */
  public static String quoted(String argument) {
    return PLAIN_WORD.matcher(argument).matches()
        ? argument
        : "'" + argument.replace("'", "'\\''") + "'";
  }

  /** What ends a sentence about these items: a full stop, or a colon and a line for each. */
  public static String list(List<String> items) {
    return items.isEmpty()
        ? "."
        : items.stream().map(item -> "\n  " + line(item, 300)).collect(joining("", ":", ""));
  }

  /** Local time, to the second. */
  public static String time(Instant time) {
    return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT)
        .format(time.atZone(ZoneId.systemDefault()));
  }

  public static String duration(Duration time) {
    if (time.toDays() > 0) {
      return time.toDays() + "d " + time.toHoursPart() + "h";
    }
    if (time.toHours() > 0) {
      return time.toHours() + "h " + time.toMinutesPart() + "m";
    }
    if (time.toMinutes() > 0) {
      return time.toMinutes() + "m " + time.toSecondsPart() + "s";
    }
    return time.toSeconds() >= 10
        ? time.toSeconds() + "s"
        : String.format(Locale.ROOT, "%.1fs", Math.max(0, time.toMillis()) / 1000.0);
  }

  /** Tokens, without passing off what was not reported as zero. */
  public static String tokens(Spend spend) {
    return known(
        String.format(Locale.ROOT, "%,d", spend.tokens()),
        spend.tokens() > 0,
        spend.callsWithoutTokens());
  }

  /** Dollars, without passing off what was not reported as zero. */
  public static String cost(Spend spend) {
    BigDecimal usd = spend.costUsd();
    BigDecimal shown = usd.round(new MathContext(2)).stripTrailingZeros();
    // Cents, and for less than a cent two digits, so that a small cost does not read as none.
    int decimals = usd.compareTo(new BigDecimal("0.01")) < 0 ? Math.clamp(shown.scale(), 2, 8) : 2;
    return known(
        "$" + usd.setScale(decimals, RoundingMode.HALF_UP).toPlainString(),
        usd.signum() > 0,
        spend.callsWithoutCost());
  }

  /** Calls, tokens and cost in a phrase. */
  public static String spend(Spend spend) {
    String calls = PlainText.count(spend.calls(), "agent call");
    return spend.calls() == 0
        ? calls
        : calls + ", tokens " + tokens(spend) + ", cost " + cost(spend);
  }

  /** Rows in aligned columns. */
  public static String table(List<List<String>> rows) {
    List<List<String>> cells =
        rows.stream().map(row -> row.stream().map(cell -> line(cell, 300)).toList()).toList();
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : cells) {
      for (int i = 0; i < row.size(); i++) {
        widths.merge(i, width(row.get(i)), Math::max);
      }
    }
    StringJoiner table = new StringJoiner("\n");
    for (List<String> row : cells) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        line.append(row.get(i)).repeat(' ', widths.getOrDefault(i, 0) - width(row.get(i)) + 2);
      }
      table.add(line.toString().stripTrailing());
    }
    return table.toString();
  }

  /** As much of one line as fits. */
  static String cut(String line, int columns) {
    int end = 0;
    int used = 0;
    int beforeDots = 0;
    while (end < line.length()) {
      int next = line.offsetByCodePoints(end, 1);
      used += width(line.substring(end, next));
      if (used > columns) {
        return line.substring(0, beforeDots) + "...";
      }
      end = next;
      beforeDots = used <= columns - 3 ? end : beforeDots;
    }
    return line;
  }

  /** As much of the end of one line as fits. */
  static String end(String line, int columns) {
    return new StringBuilder(cut(new StringBuilder(line).reverse().toString(), columns))
        .reverse()
        .toString();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length()) + (int) WIDE.matcher(text).results().count();
  }

  private static String known(String sum, boolean any, long unreported) {
    if (unreported == 0) {
      return sum;
    }
    return any ? "at least " + sum : "unknown";
  }
}
