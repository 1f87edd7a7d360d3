package io.agentworkbench.templates.blocks.internal.acceptance;

import com.google.common.base.CharMatcher;
import io.agentworkbench.templates.blocks.AcceptanceReport.Status;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;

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
   * @param screenshot its SHA-256, which is also its name; empty after a crash
   */
  record Verdict(
      Status status,
      String happened,
      String quote,
      List<String> steps,
      String tree,
      String screenshot) {}

  /** Whether the screen has this text, however either is spaced. */
  static boolean shows(String screen, String text) {
    return plain(screen).contains(plain(text));
  }

  static String plain(String text) {
    return CharMatcher.whitespace()
        .trimAndCollapseFrom(Normalizer.normalize(text, Normalizer.Form.NFC), ' ');
  }
}
