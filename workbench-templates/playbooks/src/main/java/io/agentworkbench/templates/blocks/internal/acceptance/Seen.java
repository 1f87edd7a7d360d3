package io.agentworkbench.templates.blocks.internal.acceptance;

import com.google.common.base.CharMatcher;
import io.agentworkbench.templates.blocks.AcceptanceReport.Status;
import io.agentworkbench.templates.internal.browser.Surface;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The result of every tool. The journal keeps it, and the evidence is read from there.
 *
 * @param screen the product's text; empty if it is not running
 * @param problem why it is not
 */
record Seen(
    String item, String screen, String targets, String problem, Optional<Verdict> recorded) {
  /**
   * An item's result, with what it rests on.
   *
   * @param tree the digest of the files that were running
   * @param port where the server answered; 0 for a desktop program
   * @param screenshot its SHA-256, which is also its name; empty after a crash
   */
  record Verdict(
      Status status,
      String happened,
      String quote,
      List<String> steps,
      String tree,
      int port,
      String screenshot) {}

  /** Ends a screen that was too long. */
  static final String CUT = " [cut]";

  /** Whether the screen has this text, however either is spaced. 6 is no part of 60 or 6.5. */
  static boolean shows(String screen, String text) {
    String wanted = plain(text);
    String before = wanted.matches("(?s)\\d.*") ? "(?<!\\d|\\d\\.)" : "";
    String after = wanted.matches("(?s).*\\d") ? "(?!\\d|[.,]0?[1-9]|,000)" : "";
    return Pattern.compile(before + Pattern.quote(wanted) + after).matcher(plain(screen)).find();
  }

  /** The screen without the fields that hold only the tester's own words. */
  static String ofProduct(String screen) {
    return String.join("\n", screen.lines().filter(it -> !it.endsWith(Surface.TYPED)).toList());
  }

  static String plain(String text) {
    return CharMatcher.whitespace()
        .trimAndCollapseFrom(Normalizer.normalize(text, Normalizer.Form.NFC), ' ');
  }
}
