package io.agentworkbench.templates.internal.text;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts any text into Markdown so that it stays text: no heading, link, image or HTML. */
public final class Markup {
  /** A short code span, which agents write often and which is harmless, or one risky character. */
  private static final Pattern INLINE =
      Pattern.compile(
          "(?<!`)`[^`\\n|]{1,300}`(?!`)|[\\\\`*\\[\\]<~]|&(?=#?\\w+;)|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

  private static final Pattern BLOCK_START =
      Pattern.compile("^(\\d*)((?<=\\d)[.)](?=\\s|$)|(?<!\\d)[#>+=-])");
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private Markup() {}

  /** The text on one line, so that it fits a list item or a table cell. Code spans are kept. */
  public static String text(String text) {
    String inline =
        INLINE
            .matcher(text.strip().replaceAll("\\R", "\n"))
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        found.group().length() > 1 ? found.group() : "\\" + found.group()));
    return BLOCK_START.matcher(inline).replaceFirst("$1\\\\$2").replace("\n", "<br>");
  }

  /** A code span. */
  public static String code(String text) {
    String line = text.replaceAll("\\R", " ");
    String fence = fence(line, 1);
    String padding = fence.length() > 1 || line.isEmpty() ? " " : "";
    return fence + padding + line + padding + fence;
  }

  /** A fenced block, which the text cannot close. It must start a line. */
  public static String block(String text) {
    String fence = fence(text, 3);
    return fence + "text\n" + text.stripTrailing() + "\n" + fence;
  }

  private static String fence(String text, int least) {
    int longest =
        BACKTICKS
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .mapToInt(String::length)
            .max()
            .orElse(0);
    return "`".repeat(Math.max(least, longest + 1));
  }
}
