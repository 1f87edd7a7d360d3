package io.agentworkbench.internal.text;

import java.util.Locale;
import java.util.regex.Pattern;

/** Cuts text between characters, and makes it fit to be shown. */
public final class PlainText {
  /**
   * Controls, halves of a character, and the marks that reorder what follows them. Tabs and line
   * feeds are harmless.
   */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t\\n]]");

  private PlainText() {}

  /**
   * The nearest place up to {@code index} where the text can be cut without halving a character.
   */
  public static int boundary(String text, int index) {
    if (index >= text.length()) {
      return text.length();
    }
    return index > 0 && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
  }

  /** The text or, if it has more than that many characters, those and the mark. */
  public static String head(String text, int characters, String mark) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters)) + mark;
  }

  /**
   * The text with what a reader could not see, or a terminal would obey, spelt out in a form that
   * is also valid JSON.
   */
  public static String visible(String text) {
    return text.chars().allMatch(c -> (c >= ' ' && c <= '~') || c == '\n')
        ? text
        : UNSAFE
            .matcher(text.replace("\r\n", "\n"))
            .replaceAll(unsafe -> "\\\\u%04x".formatted((int) unsafe.group().charAt(0)));
  }

  /** A constant's name in words: {@code OUT_OF_ROUNDS} is "out of rounds". */
  public static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Such as "1 file" or "1,200 files". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
