package io.agentworkbench.templates.report.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Spend;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.Locale;

/** Numbers and names as the page says them. */
public final class Formats {
  private Formats() {}

  public static String capital(String words) {
    return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
  }

  public static String number(long number) {
    return NumberFormat.getIntegerInstance(Locale.US).format(number);
  }

  /** A length of time in its two largest units. */
  public static String time(long millis) {
    long seconds = millis / 1000;
    if (seconds < 10) {
      return seconds == 0 ? millis + " ms" : pair(seconds, ".", millis % 1000 / 100, "") + " s";
    }
    if (seconds < 3600) {
      return seconds < 60 ? seconds + " s" : pair(seconds / 60, " min", seconds % 60, " s");
    }
    long hours = seconds / 3600;
    return hours < 24
        ? pair(hours, " h", seconds / 60 % 60, " min")
        : pair(hours / 24, " d", hours % 24, " h");
  }

  private static String pair(long large, String largeUnit, long small, String smallUnit) {
    if (smallUnit.isEmpty()) {
      return large + (small == 0 ? "" : largeUnit + small);
    }
    return large + largeUnit + (small == 0 ? "" : " " + small + smallUnit);
  }

  /** A sum of tokens, which is only a lower bound if some calls did not report theirs. */
  public static String tokens(long sum, Spend spend) {
    return bound(number(sum), sum == 0, spend.callsWithoutTokens());
  }

  public static String cost(Spend spend) {
    BigDecimal usd = spend.costUsd();
    boolean underACent = usd.signum() > 0 && usd.movePointRight(2).compareTo(BigDecimal.ONE) < 0;
    String figure =
        underACent
            ? usd.round(new MathContext(2)).stripTrailingZeros().toPlainString()
            : String.format(Locale.US, "%,.2f", usd);
    return bound("$" + figure, usd.signum() == 0, spend.callsWithoutCost());
  }

  private static String bound(String figure, boolean zero, long unreported) {
    return unreported == 0 ? figure : zero ? "unknown" : "≥ " + figure;
  }

  /** What a run with this input is to achieve, if the input says so. */
  public static String goal(JsonNode input) {
    JsonNode goal = input.isTextual() ? input : input.path("goal");
    return goal.isTextual() ? goal.textValue().strip() : "";
  }

  /** The start of a text, on one line. */
  public static String gist(String text, int length) {
    String line =
        text.substring(0, PlainText.boundary(text, length * 4)).strip().replaceAll("\\s+", " ");
    return line.length() <= length
        ? line
        : line.substring(0, PlainText.boundary(line, length)) + "…";
  }
}
