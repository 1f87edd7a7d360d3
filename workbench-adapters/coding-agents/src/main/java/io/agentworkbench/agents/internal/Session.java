package io.agentworkbench.agents.internal;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A session's id with the totals that its program had reported so far. The next call, which may be
 * made by another process, subtracts them from the new totals.
 */
record Session(
    String id,
    long inputTokens,
    long outputTokens,
    BigDecimal costUsd,
    long cacheRead,
    long cacheWrite) {
  private static final Pattern FORM =
      Pattern.compile("(?s)(.*)#(\\d+),(\\d+),([\\d.]+)(?:,(\\d+),(\\d+))?");

  static Session fresh(String id) {
    return new Session(id, 0, 0, BigDecimal.ZERO, 0, 0);
  }

  Session withId(String other) {
    return new Session(other, inputTokens, outputTokens, costUsd, cacheRead, cacheWrite);
  }

  static Session parse(String text) {
    Matcher form = FORM.matcher(text);
    return form.matches()
        ? new Session(
            form.group(1),
            Long.parseLong(form.group(2)),
            Long.parseLong(form.group(3)),
            new BigDecimal(form.group(4)),
            form.group(5) == null ? 0 : Long.parseLong(form.group(5)),
            form.group(6) == null ? 0 : Long.parseLong(form.group(6)))
        : fresh(text);
  }

  @Override
  public String toString() {
    return id
        + "#"
        + inputTokens
        + ","
        + outputTokens
        + ","
        + costUsd.toPlainString()
        + (cacheRead + cacheWrite == 0 ? "" : "," + cacheRead + "," + cacheWrite);
  }
}
